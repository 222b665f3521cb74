// Package layers has no code. Its test holds the import graph to one way through:
//
//	text -> front end -> core model -> passes -> stepper -> engine -> result -> report
//
// A front end knows no engine, an engine knows no language, and a report knows only results.
package layers
