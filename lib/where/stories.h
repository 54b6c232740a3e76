/* Sorts the chosen stays into stories. The stays of a story are tied as where/ties.h says. */
#ifndef MQLOG_WHERE_STORIES_H
#define MQLOG_WHERE_STORIES_H

#include "where/query.h"

struct stories {
    struct query *query;
    struct story_ties ties;
    size_t next;

    /* The story at hand. */
    ARRAY(uint32_t) stays; /* in order of arrival, with those that the query leaves out */
    size_t subject;        /* the first that was asked for, and if possible is printed */
};

struct stories stories_open(struct query *query);

/* Steps to the next story that has a chosen stay. False after the last. */
bool stories_next(struct stories *stories);
void stories_close(struct stories *stories);

size_t stories_count(struct query *query);

#endif
