package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/symhist/symhist/cmd/internal/web"
)

const (
	// pollInterval is how often the server checks for new commits to index. Queries do not wait for the poll.
	pollInterval = 2 * time.Second
	// shutdownTimeout is how long canceled requests may take to send their errors during shutdown. It is below
	// interruptTimeout.
	shutdownTimeout = interruptTimeout / 2
)

func newServeCommand(a *app) *cobra.Command {
	var address string
	cmd := &cobra.Command{
		Use:   "serve [[NAME=]DIR...]",
		Short: "Serve the web UI and an OpenGrok-compatible HTTP API",
		Long: `Serve search, files and each symbol's history at any revision, and print the URL.
Each repository is a project, named after its directory. New commits are indexed
without a restart. There is no authentication: anyone who can reach the address
can read all committed content.

With several repositories, --index-dir contains a subdirectory for each.`,
		Example: `  symhist serve
  symhist serve --listen 127.0.0.1:0 llvm=~/src/llvm-project ~/src/redis`,
		RunE: func(cmd *cobra.Command, args []string) error { return a.serveProjects(cmd.Context(), args, address) },
	}
	cmd.Flags().StringVar(&address, "listen", "127.0.0.1:8080", "listen on `ADDRESS`; port 0 picks a free one")
	return cmd
}

func (a *app) serveProjects(ctx context.Context, args []string, address string) error {
	projects, err := a.openProjects(args)
	for _, p := range projects {
		defer p.Close()
	}
	if err != nil {
		return err
	}
	server, err := web.New(projects)
	if err != nil {
		return err
	}
	return a.listenAndServe(ctx, server, address)
}

// listenAndServe returns after the watchers exit and the listener closes, so the projects may then be closed.
func (a *app) listenAndServe(ctx context.Context, handler *web.Server, address string) error {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	boundAddress, _ := listener.Addr().(*net.TCPAddr)
	handler.LocalOnly = boundAddress.IP.IsLoopback()
	if !handler.LocalOnly {
		a.printMessage("listening on a non-loopback address, without authentication")
	}
	group, ctx := errgroup.WithContext(ctx)
	server := &http.Server{
		Handler:     handler,
		BaseContext: func(net.Listener) context.Context { return ctx },
		// These timeouts close the connections of stalled clients. A response extends the write deadline as it goes.
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		WriteTimeout:      5 * time.Minute,
		IdleTimeout:       2 * time.Minute,
	}
	group.Go(func() error { return server.Serve(listener) })
	group.Go(func() error {
		handler.WatchIndexes(ctx, pollInterval, func(project string, err error) {
			a.printMessage(project + ": " + err.Error())
		})
		return nil
	})
	group.Go(func() error {
		<-ctx.Done()
		return stopServer(server)
	})
	_, _ = fmt.Fprintf(a.stdout, "http://%s\n", boundAddress) // a failed write must not stop the server
	if err := group.Wait(); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func stopServer(server *http.Server) error {
	ctx, cancel := context.WithTimeout(context.Background(), shutdownTimeout)
	defer cancel()
	if server.Shutdown(ctx) != nil {
		return server.Close() // a download is still in progress
	}
	return nil
}
