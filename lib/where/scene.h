/*
 * What a picture of stories holds, and where: a bar for each stay, in a lane for each queue, and
 * the arrows between the bars. where/picture.h draws it.
 */
#ifndef MQLOG_WHERE_SCENE_H
#define MQLOG_WHERE_SCENE_H

#include "where/query.h"

enum { MOST_STORIES = 8, MOST_BARS = 40 };

/* In pixels. No font is at hand to measure, so CHARACTER_WIDTH is that of wide text. */
enum {
    PLOT_WIDTH = 760,
    CHARACTER_WIDTH = 7,
    LABEL_INSET = 10,
    ROW_HEIGHT = 42,
    HEADING_HEIGHT = 24
};

enum bar_kind { BAR_PASSED, BAR_WAITING, BAR_FAILED, BAR_IN_DOUBT, BAR_KINDS };
enum arrow_kind { ARROW_NONE, ARROW_MOVED, ARROW_CAUSED, ARROW_COPY, ARROW_UNSEEN, ARROW_KINDS };

struct bar {
    size_t index;             /* in the ledger; NOT_FOUND for a leg after a stay that was sent */
    struct ledger_entry stay; /* without its note */
    struct aftermath aftermath;
    const struct log *next_log; /* of a stay that was sent; see verdict/arrival.h */
    uint64_t publication;
    size_t story; /* counting from 1 */
    bool starts_story;
    enum bar_kind kind;
    struct buf label;
    moment from, to, rollbacks[BACKOUTS_KEPT + 1]; /* any may be NO_MOMENT */
    size_t lane, source;                           /* `source` is the bar that leads to this one */
    enum arrow_kind arrow;
    bool label_is_before;           /* the bar, for lack of room after it */
    int left, right, label_left, y; /* from the plot's top left corner */
};

struct lane {
    struct buf qmgr, queue;
    bool starts_group;
    int top, height;
};

/* Time is not to scale, so that a millisecond and an hour can both be seen. */
struct scene_tick {
    moment time;
    int x;
};

struct scene {
    struct buf question;
    ARRAY(struct buf) answers; /* one for each story */
    ARRAY(struct bar) bars;
    ARRAY(struct lane) lanes;
    ARRAY(struct scene_tick) ticks; /* every time that a bar has, in order */
    int height;
    size_t stories_left_out, stays_left_out;
};

/* Fills a scene that is all zeros with the chosen stays. Then scene_lay_out gives them places. */
void scene_gather(struct scene *scene, struct query *query);
void scene_lay_out(struct scene *scene);

/* `time` must be one of the ticks. */
int scene_x(const struct scene *scene, moment time);
void scene_free(struct scene *scene);

#endif
