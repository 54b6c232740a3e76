/*
 * What a fuzz target is written with. Each file here defines the one function below. `make fuzz`
 * links it with libFuzzer, and `make check` with replay.c, which runs it on the inputs kept in
 * fixtures/fuzz/NAME.
 */
#ifndef MQLOG_TESTS_FUZZ_TARGET_H
#define MQLOG_TESTS_FUZZ_TARGET_H

#include <stdlib.h>

#include "base/span.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Holds a property that no input may break. */
#define REQUIRE(condition) ((condition) ? (void)0 : abort())

#endif
