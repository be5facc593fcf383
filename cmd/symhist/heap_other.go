//go:build !linux

package main

func enableHugePages() {}
