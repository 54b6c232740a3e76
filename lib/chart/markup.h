/* Text from the input, as text in SVG or HTML. */
#ifndef MQLOG_CHART_MARKUP_H
#define MQLOG_CHART_MARKUP_H

#include "base/buf.h"

/*
 * Safe in an element and in a quoted attribute. A control character, or a byte that is not UTF-8,
 * becomes a question mark.
 */
void markup_add(struct buf *out, struct span text);

/* The same for text that is escaped as in the stream. Only % and the space are unescaped. */
void markup_add_escaped(struct buf *out, struct span text);

#endif
