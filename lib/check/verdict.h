/* The report of mqlog-check: the checks, the types and labels, what mends them, and a verdict. */
#ifndef MQLOG_CHECK_VERDICT_H
#define MQLOG_CHECK_VERDICT_H

#include "check/checker.h"

void verdict_write(const struct checker *checker, struct buf *out);

#endif
