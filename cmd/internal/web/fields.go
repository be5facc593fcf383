package web

import (
	"errors"
	"net/http"
)

// fieldLabels maps form field names to their labels.
var fieldLabels = map[string]string{
	"full": "Full text", "defs": "Definition", "refs": "Symbol", "path": "Path", "hist": "History", "type": "Type",
	"rev": "Revision", "at": "Date", "from": "From", "to": "To", "tags": "Tags", "symbol": "Symbol",
	"show": "Show", "sort": "Order",
}

// fieldError is an error that one field of a form caused.
type fieldError struct {
	name  string
	cause error
}

func (e *fieldError) Error() string { return e.cause.Error() }

func (e *fieldError) Unwrap() error { return e.cause }

// wrapFieldError attributes err to the form field name, if err is a client error.
func wrapFieldError(name string, err error) error {
	if err == nil || getHTTPStatus(err) >= http.StatusInternalServerError {
		return err
	}
	return &fieldError{name: name, cause: err}
}

// reportFormError returns the message for err. If a field caused err, it names the field and marks it as invalid.
func (r *request) reportFormError(err error) string {
	message, _ := r.describeError(err)
	field, ok := errors.AsType[*fieldError](err)
	if !ok {
		return message
	}
	r.invalidField = field.name
	return fieldLabels[field.name] + ": " + message
}
