/* MQ's own names for the fields of a message, and for the numbers in them. */
#ifndef MQLOG_SHOW_NAMES_H
#define MQLOG_SHOW_NAMES_H

#include "base/buf.h"

/* "DestQName" for "dlh.destq". A key that is not known gives its last part. */
struct span header_field_name(struct span key);

/* Adds the value of the field of this name, and the constants that it stands for, if any. */
void field_number_add(struct buf *out, struct span field, int32_t value);

#endif
