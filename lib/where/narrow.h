/* Narrows the stays that a query has selected, by queue, fate, time and where/account.h. */
#ifndef MQLOG_WHERE_NARROW_H
#define MQLOG_WHERE_NARROW_H

#include "where/account.h"

/* Clears `is_chosen` on the stays that are not to be printed, and says what it could not decide. */
void narrow_choices(struct query *query, struct account *account);

#endif
