/* Draws the chosen stories as one self-contained SVG. It writes nothing if there are none. */
#ifndef MQLOG_WHERE_PICTURE_H
#define MQLOG_WHERE_PICTURE_H

#include "where/query.h"

void picture_draw(struct query *query, struct sink *out);

#endif
