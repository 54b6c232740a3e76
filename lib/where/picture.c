#include "where/picture.h"

#include "base/zone.h"
#include "chart/markup.h"
#include "where/prose.h"
#include "where/scene.h"

enum { EDGE = 20, LINE_HEIGHT = 19, BAR_HEIGHT = 12, NAME_CHARACTER_WIDTH = 8, LONGEST_NAME = 56 };

#define GREY "#59636e"
#define HALO "stroke=\"#fff\" stroke-width=\"3\" paint-order=\"stroke\""

static const struct {
    const char *paint, *meaning;
} bar_looks[BAR_KINDS] = {[BAR_PASSED] = {"fill=\"#2a7ab9\"", "waited, then got"},
                          [BAR_WAITING] = {"fill=\"#e69f00\"", "still there"},
                          [BAR_FAILED] = {"fill=\"#c62f2f\"", "not delivered"},
                          [BAR_IN_DOUBT] = {"fill=\"#f6f8fa\" stroke=\"" GREY
                                            "\" stroke-dasharray=\"3 2\"",
                                            "not known"}};

static const struct {
    const char *dashes, *meaning;
} arrow_looks[ARROW_KINDS] = {[ARROW_MOVED] = {"none", "moved"},
                              [ARROW_CAUSED] = {"8 3", "led to"},
                              [ARROW_COPY] = {"1 3", "copy"},
                              [ARROW_UNSEEN] = {"3 3", "leg that no log shows"}};

struct easel {
    const struct scene *scene;
    struct buf out;
    int left, width; /* of the plot, and of the picture */
    int y;           /* how far down it has been drawn */
};

static void draw_text(struct easel *easel, int x, int y, const char *style, struct span text)
{
    buf_printf(&easel->out, "<text x=\"%d\" y=\"%d\"%s%s>", x, y, *style ? " " : "", style);
    markup_add(&easel->out, text);
    buf_add_string(&easel->out, "</text>\n");
}

static void draw_paragraph(struct easel *easel, int x, const char *style, struct span words)
{
    while (words.len)
        draw_text(easel, x, easel->y += LINE_HEIGHT, style,
                  take_line(&words, (size_t)(easel->width - x - EDGE) * 2 / 15));
}

static void draw_number(struct easel *easel, int x, int y, size_t story)
{
    buf_printf(&easel->out,
               "<circle cx=\"%d\" cy=\"%d\" r=\"8\"/><text x=\"%d\" y=\"%d\" fill=\"#fff\" "
               "font-size=\"11\" text-anchor=\"middle\">%zu</text>\n",
               x, y, x, y + 4, story);
}

static void draw_answers(struct easel *easel)
{
    const struct scene *scene = easel->scene;

    for (size_t i = 0; i < scene->answers.count; i++) {
        const bool is_numbered = scene->answers.count > 1;

        easel->y += 3;
        if (is_numbered)
            draw_number(easel, EDGE + 8, easel->y + LINE_HEIGHT - 4, i + 1);
        draw_paragraph(easel, EDGE + (is_numbered ? 24 : 0), "font-size=\"13\"",
                       buf_span(&scene->answers.items[i]));
    }
}

static void draw_lanes(struct easel *easel)
{
    for (size_t i = 0; i < easel->scene->lanes.count; i++) {
        const struct lane *lane = &easel->scene->lanes.items[i];
        const int top = easel->y + lane->top;

        if (lane->starts_group) {
            buf_printf(&easel->out, "<path d=\"M%d %dH%dv-%dH%dz\" fill=\"#e9eef3\"/>", EDGE, top,
                       easel->width - EDGE, HEADING_HEIGHT, EDGE);
            draw_text(easel, EDGE + 8, top - 7, "font-weight=\"bold\"", buf_span(&lane->qmgr));
        }
        buf_printf(&easel->out, "<path d=\"M%d %dH%d\" stroke=\"#d1d9e0\"/>", EDGE,
                   top + lane->height, easel->width - EDGE);
        draw_text(easel, EDGE + 8, top + lane->height / 2 + 5, "",
                  span_first(buf_span(&lane->queue), LONGEST_NAME));
    }
}

/* The times are labelled on two lines. A time that has room on neither gets no label. */
static void draw_ticks(struct easel *easel)
{
    const struct scene *scene = easel->scene;
    const int bottom = easel->y + scene->height;
    int free_from[2] = {0, 0};
    struct zone_text first, last, text;

    if (scene->ticks.count == 0)
        return;
    const struct span start = zone_format(&first, scene->ticks.items[0].time),
                      end = zone_format(&last, scene->ticks.items[scene->ticks.count - 1].time);
    const size_t skipped =
        span_starts(end, span_first(start, 10)) ? 11 : 5; /* the date, or the year */

    draw_text(easel, EDGE + 8, bottom + 18, "font-size=\"11\" fill=\"" GREY "\"",
              span_first(start, 10));
    draw_text(easel, EDGE + 8, bottom + 32, "font-size=\"11\" fill=\"" GREY "\"",
              span_of(zone_name()));
    for (size_t i = 0; i < scene->ticks.count; i++) {
        const struct scene_tick *tick = &scene->ticks.items[i];
        const struct span label = span_from(
            span_first(zone_format(&text, tick->time), tick->time % SECOND ? 23 : 19), skipped);
        const int x = easel->left + tick->x, half = (int)label.len * CHARACTER_WIDTH / 2;
        const int line = x - half < free_from[0];

        if (x - half < free_from[line] || (line && x < free_from[0]))
            continue;
        free_from[line] = x + half;
        buf_printf(&easel->out, "<path d=\"M%d %dV%d\" stroke=\"#e4e8ec\"/>", x, easel->y,
                   bottom + 6 + 14 * line);
        draw_text(easel, x, bottom + 18 + 14 * line,
                  "font-size=\"11\" text-anchor=\"middle\" fill=\"" GREY "\"", label);
    }
}

static void draw_box(struct easel *easel, int x, int y, int width, enum bar_kind kind)
{
    buf_printf(&easel->out, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"3\" %s/>\n", x,
               y - BAR_HEIGHT / 2, width, BAR_HEIGHT, bar_looks[kind].paint);
}

static void draw_rollback(struct easel *easel, int x, int y)
{
    buf_printf(
        &easel->out,
        "<path d=\"M%d %dl6 7-6 7-6-7z\" fill=\"#fff\" stroke=\"#c62f2f\" stroke-width=\"2\"/>\n",
        x, y - 7);
}

static void draw_arrow(struct easel *easel, int x, int y, int to_x, int to_y, enum arrow_kind kind)
{
    const int middle = (y + to_y) / 2;

    buf_printf(&easel->out,
               "<path d=\"M%d %dC%d %d %d %d %d %d\" fill=\"none\" stroke=\"#1f2328\" "
               "stroke-width=\"1.3\" "
               "stroke-dasharray=\"%s\" marker-end=\"url(#head)\"/>\n",
               x, y, x, middle, y == to_y ? x : to_x, middle, to_x, to_y, arrow_looks[kind].dashes);
}

/* An arrow to a copy leaves from the start of the source's bar, and any other from its end. */
static void draw_arrow_to(struct easel *easel, const struct bar *bar)
{
    const struct bar *source = &easel->scene->bars.items[bar->source];
    const int x = bar->arrow == ARROW_COPY ? source->left + 2 : source->right;
    const int edge = ORDER_OF(bar->y, source->y) * BAR_HEIGHT / 2;
    const bool is_at_once = edge && abs(x - bar->left) <= 8;

    draw_arrow(easel, easel->left + (is_at_once ? bar->left : x), easel->y + source->y + edge,
               easel->left + bar->left, easel->y + bar->y - edge, bar->arrow);
}

/* A label's width is only a guess, so one that ends at its bar is set from that end. */
static void draw_label(struct easel *easel, const struct bar *bar)
{
    const int x = bar->label_is_before ? bar->left - LABEL_INSET : bar->label_left;

    draw_text(easel, easel->left + x, easel->y + bar->y - 12,
              bar->label_is_before ? HALO " text-anchor=\"end\"" : HALO, buf_span(&bar->label));
}

static void draw_bars(struct easel *easel)
{
    const struct scene *scene = easel->scene;

    for (size_t i = 0; i < scene->bars.count; i++)
        if (scene->bars.items[i].arrow)
            draw_arrow_to(easel, &scene->bars.items[i]);
    for (size_t i = 0; i < scene->bars.count; i++) {
        const struct bar *bar = &scene->bars.items[i];
        const int y = easel->y + bar->y;

        draw_box(easel, easel->left + bar->left, y, bar->right - bar->left, bar->kind);
        for (size_t n = 0; n < COUNT_OF(bar->rollbacks); n++)
            if (bar->rollbacks[n] != NO_MOMENT)
                draw_rollback(easel, easel->left + scene_x(scene, bar->rollbacks[n]), y);
        draw_label(easel, bar);
        if (bar->starts_story && scene->answers.count > 1)
            draw_number(easel, easel->left + bar->left - 12, y, bar->story);
    }
}

/* Returns where the next entry starts. */
static int draw_meaning(struct easel *easel, int x, const char *meaning)
{
    draw_text(easel, x + 28, easel->y + 4, "font-size=\"11\" fill=\"" GREY "\"", span_of(meaning));
    return x + 42 + (int)strlen(meaning) * 6;
}

static bool arrives_before_sending(const struct scene *scene, const struct bar *bar)
{
    const struct bar *source = &scene->bars.items[bar->source];

    return bar->arrow && source->aftermath.onward == ONWARD_XQH &&
           source->aftermath.onward_index == bar->index && source->stay.fate == FATE_SENT &&
           bar->from != NO_MOMENT && source->to > bar->from + SECOND;
}

/* The legend lists only what the picture has. */
static void draw_legend(struct easel *easel)
{
    bool has_bar[BAR_KINDS] = {false}, has_arrow[ARROW_KINDS] = {false};
    bool runs_backwards = false;
    uint64_t rollbacks = 0; /* the most that a bar has */
    int x = EDGE + 8;

    for (size_t i = 0; i < easel->scene->bars.count; i++) {
        const struct bar *bar = &easel->scene->bars.items[i];

        has_bar[bar->kind] = has_arrow[bar->arrow] = true;
        runs_backwards |= arrives_before_sending(easel->scene, bar);
        if (rollbacks < bar->stay.backouts)
            rollbacks = bar->stay.backouts;
    }
    for (enum bar_kind kind = 0; kind < BAR_KINDS; kind++) {
        if (has_bar[kind]) {
            draw_box(easel, x, easel->y, 22, kind);
            x = draw_meaning(easel, x, bar_looks[kind].meaning);
        }
    }
    if (rollbacks) {
        draw_rollback(easel, x + 14, easel->y);
        x = draw_meaning(
            easel, x, rollbacks > BACKOUTS_KEPT + 1 ? "rollback (first three, last)" : "rollback");
    }
    for (enum arrow_kind kind = ARROW_MOVED; kind < ARROW_KINDS; kind++) {
        if (has_arrow[kind] && x + 180 > easel->width) {
            x = EDGE + 8;
            easel->y += LINE_HEIGHT;
        }
        if (has_arrow[kind]) {
            draw_arrow(easel, x, easel->y, x + 22, easel->y, kind);
            x = draw_meaning(easel, x, arrow_looks[kind].meaning);
        }
    }
    easel->y += 4;
    draw_paragraph(easel, EDGE + 8, "font-size=\"11\" fill=\"" GREY "\"",
                   SPAN("Time runs from left to right, but not to scale."));
    if (runs_backwards)
        draw_paragraph(
            easel, EDGE + 8, "font-size=\"11\" fill=\"" GREY "\"",
            SPAN("An arrow points back in time, because the clocks of two machines differ."));
}

static void tell_of_cap(struct easel *easel)
{
    const struct scene *scene = easel->scene;
    struct buf text = {0};

    buf_printf(&text, "left out of the picture: %zu later stay%s", scene->stays_left_out,
               plural(scene->stays_left_out));
    if (scene->stories_left_out)
        buf_printf(&text, ", with %zu whole %s", scene->stories_left_out,
                   scene->stories_left_out == 1 ? "story" : "stories");
    buf_add_string(&text, "; select fewer messages to see them");
    inform(NULL, "%s", buf_string(&text));
    text.ptr[0] = to_upper(text.ptr[0]);
    draw_paragraph(easel, EDGE, "font-size=\"13\" fill=\"#c62f2f\"", buf_span(&text));
    buf_free(&text);
}

/* The answer of one story comes first. Those of several follow the lanes, by number. */
static void draw_scene(struct easel *easel)
{
    const struct scene *scene = easel->scene;

    draw_paragraph(easel, EDGE, "font-size=\"13\" font-weight=\"bold\"",
                   buf_span(&scene->question));
    if (scene->answers.count == 1)
        draw_answers(easel);
    if (scene->stays_left_out)
        tell_of_cap(easel);
    easel->y += 16;
    draw_ticks(easel);
    draw_lanes(easel);
    draw_bars(easel);
    easel->y += scene->height + 54;
    draw_legend(easel);
    if (scene->answers.count > 1) {
        easel->y += 8;
        draw_answers(easel);
    }
    easel->y += EDGE;
}

void picture_draw(struct query *query, struct sink *out)
{
    struct scene scene = {0};
    struct easel easel = {.scene = &scene, .y = EDGE / 2};
    size_t longest = 12;

    scene_gather(&scene, query);
    scene_lay_out(&scene);
    for (size_t i = 0; i < scene.lanes.count; i++)
        if (longest < scene.lanes.items[i].queue.len)
            longest = smaller(scene.lanes.items[i].queue.len, LONGEST_NAME);
    easel.left = EDGE + 16 + (int)longest * NAME_CHARACTER_WIDTH;
    easel.width = easel.left + PLOT_WIDTH + 2 * EDGE;
    if (scene.bars.count) {
        draw_scene(&easel);
        buf_printf(&out->pending,
                   "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                   "viewBox=\"0 0 %d %d\" "
                   "font-family=\"sans-serif\" font-size=\"12\" fill=\"#1f2328\">\n"
                   "<marker id=\"head\" viewBox=\"0 0 8 8\" refX=\"8\" refY=\"4\" "
                   "markerWidth=\"6\" markerHeight=\"6\" "
                   "orient=\"auto\"><path d=\"M0 0L8 4L0 8z\"/></marker>\n"
                   "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n%s</svg>\n",
                   easel.width, easel.y, easel.width, easel.y, buf_string(&easel.out));
    }
    buf_free(&easel.out);
    scene_free(&scene);
}
