/* The lines of summary.txt: the ten columns of IBM's dmpmqlog scraper, then the outcome. */
#ifndef MQLOG_EXTRACT_SUMMARY_H
#define MQLOG_EXTRACT_SUMMARY_H

#include "stream/row.h"

/* Adds nothing for a row that the summary does not list. */
void summary_add_line(struct buf *out, const struct row *row);

#endif
