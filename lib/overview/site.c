#include "overview/site.h"

#include "stream/queue_set.h"

static bool is_upper_hex(char c)
{
    return is_digit(c) || (c >= 'A' && c <= 'F');
}

/* MQ makes the name from a stem of up to 33 characters and 16 hex digits, and cuts it to 48. */
bool queue_stem_add(struct buf *out, struct span name)
{
    enum { DIGITS = 16, LONGEST_STEM = 33 };
    size_t stem = name.len > DIGITS ? name.len - DIGITS : 0;

    if (name.len == NAME_SIZE && !is_upper_hex(name.ptr[stem]))
        stem = LONGEST_STEM;
    const bool is_dynamic = name.len >= DIGITS && span_all(span_from(name, stem), is_upper_hex);

    buf_add(out, is_dynamic ? span_first(name, stem) : name);
    if (is_dynamic)
        buf_add_char(out, '*');
    return is_dynamic;
}

struct site *sites_enter(struct sites *sites, const struct log *log, struct queue *queue)
{
    if (queue && queue->view)
        return queue->view;
    const struct span name = queue_label(queue);

    buf_set(&sites->key, KEY_OF(log->number));
    const bool is_dynamic = queue_stem_add(&sites->key, name);
    struct site *site = map_obtain(&sites->all, buf_span(&sites->key), sizeof *site);

    if (!site->log)
        *site = (struct site){.number = map_count(&sites->all) - 1,
                              .log = log,
                              .name = span_from(map_key(site), sizeof log->number),
                              .is_dynamic = is_dynamic,
                              .is_system = span_starts(name, SPAN("SYSTEM.")),
                              .last_get = log->first_time};
    site->is_chosen |= queue_set_has(sites->chosen, name);
    if (queue)
        queue->view = site;
    return site;
}

void site_note_get(struct site *site, struct window time)
{
    if (site->last_get != NO_MOMENT && time.from != NO_MOMENT &&
        time.from - site->last_get >= SHORTEST_SILENCE)
        *ARRAY_PUSH(site->silences) = (struct window){site->last_get, time.from};
    if (time.until == NO_MOMENT || time.until > site->last_get)
        site->last_get = time.until;
}

void sites_free(struct sites *sites)
{
    MAP_EACH (site, &sites->all, struct site)
        free(site->silences.items);
    map_free(&sites->all);
    buf_free(&sites->key);
    *sites = (struct sites){.chosen = sites->chosen};
}
