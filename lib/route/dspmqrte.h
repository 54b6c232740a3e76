/*
 * Reads the text that dspmqrte prints. It goes by labels and AMQ numbers, and by indentation only
 * where a label could belong to either of two groups, so the text may have been indented, squeezed
 * or pasted into a ticket.
 */
#ifndef MQLOG_ROUTE_DSPMQRTE_H
#define MQLOG_ROUTE_DSPMQRTE_H

#include "base/source.h"
#include "route/routes.h"

/* Whether one line shows that this is such text. */
bool dspmqrte_recognises(struct span line);

/* Reads to the end of the source, or to where rows of a stream start. */
void dspmqrte_read(struct routes *routes, struct source *source);

#endif
