/* Bytes from a message, written so that a terminal shows them and does not obey them. */
#ifndef MQLOG_SHOW_TERMINAL_H
#define MQLOG_SHOW_TERMINAL_H

#include "base/sink.h"

/* A control character, or a byte that is not UTF-8, is written as <1B> or <U+202E>. Returns how
 * many characters were written. */
size_t terminal_put(struct sink *out, struct span bytes);

/* The same for whole lines, which are indented. Tabs stay. */
void terminal_put_lines(struct sink *out, struct span text);

/* Indented lines of an offset, 16 bytes in hex, and those of them that are printable. */
void terminal_put_hex(struct sink *out, struct span bytes, bool is_ebcdic);

#endif
