/* The report of mqlog-check: the checks, the types and labels, what mends them, and a verdict. */
#ifndef MQLOG_CHECK_REPORT_H
#define MQLOG_CHECK_REPORT_H

#include "check/checker.h"

void check_report_write(const struct checker *checker, struct buf *out);

#endif
