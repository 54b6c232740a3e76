/* Tells by content whether a file is a record stream or the text that dspmqrte prints. */
#ifndef MQLOG_ROUTE_SNIFF_H
#define MQLOG_ROUTE_SNIFF_H

#include "base/source.h"
#include "input/kind.h"

/*
 * Returns INPUT_STREAM or INPUT_ROUTE_TEXT, with the source at the first line that shows it. Any
 * other input has been reported, and gives INPUT_UNKNOWN.
 */
enum input_kind route_input_sniff(struct source *source);

#endif
