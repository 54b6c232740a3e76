/* Gives the times, bars and lanes of a scene their places. */
#include "where/scene.h"

enum { MARGIN = 24, NARROWEST_BAR = 8, CLEARANCE = 28, ROOM_FOR_LEG = 130 };

static void add_tick(struct scene *scene, moment time)
{
    for (size_t i = 0; i < scene->ticks.count; i++)
        if (scene->ticks.items[i].time == time)
            return;
    if (time != NO_MOMENT)
        ARRAY_PUSH(scene->ticks)->time = time;
}

static int by_time(const void *a, const void *b)
{
    return ORDER_OF(((const struct scene_tick *)a)->time, ((const struct scene_tick *)b)->time);
}

/* The room between two ticks grows with the logarithm of the time between them. */
static int room_for(int64_t length)
{
    int room = 2;

    for (length /= 10 * MILLISECOND; length; length /= 2)
        room++;
    return room;
}

static void place_ticks(struct scene *scene)
{
    int total = 0, width = PLOT_WIDTH - 2 * MARGIN;
    bool runs_on = false;

    for (size_t i = 0; i < scene->bars.count; i++) {
        const struct bar *bar = &scene->bars.items[i];

        add_tick(scene, bar->from);
        add_tick(scene, bar->to);
        for (size_t n = 0; n < COUNT_OF(bar->rollbacks); n++)
            add_tick(scene, bar->rollbacks[n]);
        runs_on |= bar->index == NOT_FOUND || bar->to == NO_MOMENT;
    }
    ARRAY_SORT(scene->ticks, by_time);
    struct scene_tick *ticks = scene->ticks.items;

    width -= runs_on ? ROOM_FOR_LEG : 0;
    for (size_t i = 1; i < scene->ticks.count; i++)
        ticks[i].x = total += room_for(ticks[i].time - ticks[i - 1].time);
    for (size_t i = 0; i < scene->ticks.count; i++)
        ticks[i].x = MARGIN + (total ? ticks[i].x * width / total : 0);
}

int scene_x(const struct scene *scene, moment time)
{
    for (size_t i = 0; i < scene->ticks.count; i++)
        if (scene->ticks.items[i].time == time)
            return scene->ticks.items[i].x;
    return MARGIN;
}

static int label_right(const struct bar *bar)
{
    return bar->label_left + (int)smaller(bar->label.len * CHARACTER_WIDTH, PLOT_WIDTH);
}

static void place_across(const struct scene *scene, struct bar *bar)
{
    bar->left = scene_x(scene, bar->from);
    bar->right = bar->to == NO_MOMENT ? PLOT_WIDTH - MARGIN : scene_x(scene, bar->to);
    if (bar->index == NOT_FOUND)
        bar->right = bar->left + ROOM_FOR_LEG / 2;
    if (bar->right < bar->left + NARROWEST_BAR)
        bar->right = bar->left + NARROWEST_BAR;
    bar->label_left = bar->left + LABEL_INSET;
    const int width = label_right(bar) - bar->label_left, excess = label_right(bar) - PLOT_WIDTH;

    bar->label_is_before = excess > width / 4 && width + LABEL_INSET <= bar->left;
    if (bar->label_is_before)
        bar->label_left = bar->left - LABEL_INSET - width;
    else if (excess > 0)
        bar->label_left -= excess;
}

static bool lies_before(const struct bar *a, const struct bar *b)
{
    const int right = a->right > label_right(a) ? a->right : label_right(a);

    return right + CLEARANCE <= (b->left < b->label_left ? b->left : b->label_left);
}

/* Whether an earlier bar is in the way. No bar of another lane has that `y`. */
static bool is_crowded(const struct scene *scene, const struct bar *bar)
{
    for (const struct bar *other = scene->bars.items; other < bar; other++)
        if (other->y == bar->y && !lies_before(other, bar) && !lies_before(bar, other))
            return true;
    return false;
}

static void place_lane(struct scene *scene, size_t number, bool starts_group)
{
    struct lane *lane = &scene->lanes.items[number];

    lane->starts_group = starts_group;
    lane->top = scene->height + (starts_group ? HEADING_HEIGHT : 0);
    for (size_t i = 0; i < scene->bars.count; i++) {
        struct bar *bar = &scene->bars.items[i];
        int bottom = lane->top;

        if (bar->lane != number)
            continue;
        place_across(scene, bar);
        do
            bar->y = (bottom += ROW_HEIGHT) - ROW_HEIGHT / 3;
        while (is_crowded(scene, bar));
        if (lane->height < bottom - lane->top)
            lane->height = bottom - lane->top;
    }
    scene->height = lane->top + lane->height;
}

/* Queue managers come in the order in which the stories reach them, and so do their queues. */
void scene_lay_out(struct scene *scene)
{
    const struct lane *lanes = scene->lanes.items;

    place_ticks(scene);
    for (size_t first = 0; first < scene->lanes.count; first++)
        for (size_t i = first; i < scene->lanes.count; i++)
            if (!lanes[i].height &&
                span_equal(buf_span(&lanes[i].qmgr), buf_span(&lanes[first].qmgr)))
                place_lane(scene, i, i == first);
}
