// Package oracle holds the differential tests. They give random models to
// Whorl and to Spin, or to Whorl in two ways that must agree.
//
// Each model comes from one seed. A failure prints the seed and the model, and
//
//	go test ./internal/oracle -run TestName -seed S -models 1
//
// repeats it. A larger -models makes a longer run (add -timeout 0), and -v
// shows what the models covered.
package oracle
