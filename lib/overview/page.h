/* The overview as one HTML page, which has no script, fetches nothing and holds no payload. */
#ifndef MQLOG_OVERVIEW_PAGE_H
#define MQLOG_OVERVIEW_PAGE_H

#include "overview/overview.h"

/* The overview must have its findings and its traffic. */
void page_write(struct overview *overview, struct buf *out);

/* Its parts. `shown` is the time that the page is about. */
void page_add_charts(struct overview *overview, struct window shown, struct buf *out);
void page_add_traffic(const struct overview *overview, struct buf *out);

/* "PAY.IN on QM1", as markup. Either may be empty. */
void page_add_place(struct buf *out, struct span qmgr, struct span queue);

/* The findings of one kind that are on the page, at most. */
enum { FINDINGS_OF_A_KIND = 12 };

#endif
