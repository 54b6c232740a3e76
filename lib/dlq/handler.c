#include "dlq/handler.h"

#include <inttypes.h>

#include "dlq/letters.h"
#include "stream/escape.h"

/* Adds the verdict to the row, and sets the handler's `queue` and `qmgr`. NULL if none applies. */
static const struct rule *try_rules(struct handler *handler, struct row *row)
{
    const struct rules *rules = handler->rules;
    struct buf *fallbacks = buf_clear(&handler->words);
    struct facts facts;
    const struct rule *rule = facts_read(&facts, &handler->message)
                                  ? rules_match(rules, rules->list.items, &facts)
                                  : NULL;

    for (const struct rule *next = rule;
         next && !rule_is_last_word(next) && (next = rules_match(rules, next + 1, &facts));) {
        buf_separate(fallbacks, ",");
        buf_add_u64(fallbacks, next->line);
    }
    if (rule)
        row_set_number(row, ATTR_RULE, rule->line);
    else
        row_set_attr(row, ATTR_RULE, SPAN("none"));
    row_set_attr(row, ATTR_ACTION, span_of(action_names[rule ? rule_action(rule) : ACTION_IGNORE]));
    row_set_attr_bytes(row, ATTR_TARGET,
                       buf_set(&handler->queue, rule ? rule_target(rule, &facts) : NO_SPAN));
    row_set_attr_bytes(row, ATTR_TARGETQM,
                       buf_set(&handler->qmgr, rule ? rule_target_qmgr(rule, &facts) : NO_SPAN));
    row_set_attr(row, ATTR_FALLBACK, buf_span(fallbacks));
    return rule;
}

/* Takes Format, Encoding and CCSID from the MQDLH, and describes what follows it anew. */
static void remove_dlh(struct handler *handler, struct row *row, const struct header *dlh)
{
    struct unpacked_row *message = &handler->message;
    const struct span body = span_from(buf_span(&message->body), DLH_SIZE);
    struct span attrs = row->col[COL_ATTRS];
    struct buf *out = buf_clear(&handler->words);

    for (struct span key, value; attrs_next(&attrs, &key, &value);) {
        if (key.len && !descriptor_field_by_key(key) && !content_owns_key(key)) {
            attrs_open(out, key);
            buf_add(out, value);
        }
    }
    descriptor_set_labels(&message->md, &dlh->next);
    descriptor_to_row(&message->md, row, &handler->descriptor_text, out);
    content_describe(&handler->content, out, &dlh->next, buf_span(&message->properties), body,
                     true);
    row_set_words(row, buf_span(out));
    row_set_attr_bytes(row, ATTR_WARNING, buf_span(&handler->content.warning));
    row->col[COL_LENGTH] = number_format(&handler->length_text,
                                         span_u64_or(row->col[COL_LENGTH], DLH_SIZE) - DLH_SIZE);
    row_set_bytes(row, COL_TEXT, buf_span(&handler->content.text));
    row_set_bytes(row, COL_BODY, body);
}

/* False if the row is to be dropped. */
static bool redirect(struct handler *handler, struct row *row, const struct rule *rule)
{
    const struct labels labels = descriptor_labels(&handler->message.md);
    struct header dlh;

    if (!handler->rules) {
        unescape_into(&handler->queue, destination_of(row).queue);
        unescape_into(&handler->qmgr, destination_of(row).qmgr);
    } else if (!rule || rule_is_last_word(rule)) {
        ++*(rule && rule_action(rule) == ACTION_DISCARD ? &handler->discarded : &handler->ignored);
        return false;
    }
    if (handler->queue.len == 0) {
        handler->without_destination++;
        return false;
    }
    if ((rule ? !rule_keeps_header(rule) : row_has_dlh(row)) &&
        !header_read(&dlh, HEADER_DLH, buf_span(&handler->message.body), &labels))
        remove_dlh(handler, row, &dlh);
    row_set_attr_bytes(row, ATTR_DESTQM, buf_span(&handler->qmgr));
    row_set_bytes(row, COL_QUEUE, buf_span(&handler->queue));
    return true;
}

static void take_row(void *context, struct row *row)
{
    struct handler *handler = context;

    if (handler->rules || handler->unwraps) {
        /* A row that is not what it claims would lose that fault by being rewritten. */
        const enum unpack_result result = unpack_row_to_send(&handler->message, row);

        if ((result == UNPACK_DAMAGED || result == UNPACK_EDITED) && !row_has(row, ATTR_ERROR)) {
            row_set_attr_bytes(row, ATTR_ERROR,
                               SPAN("the body or descriptor does not match the row"));
        } else {
            const struct rule *rule = handler->rules ? try_rules(handler, row) : NULL;

            if (handler->unwraps && !redirect(handler, row, rule))
                return;
        }
    }
    handler->sent++;
    row_emit(&handler->out, row);
}

struct row_consumer handler_consumer(struct handler *handler)
{
    return (struct row_consumer){take_row, handler, NULL};
}

static void report_dropped(uint64_t count, const char *why)
{
    if (count)
        inform(NULL, "dropped %" PRIu64 " message%s %s", count, plural(count), why);
}

void handler_finish(struct handler *handler)
{
    report_dropped(handler->ignored, "that the rules would ignore");
    report_dropped(handler->discarded, "that the rules would discard");
    report_dropped(handler->without_destination,
                   "with no known destination; without -x they are passed on");
    unpacked_row_free(&handler->message);
    content_free(&handler->content);
    buf_free(&handler->words);
    buf_free(&handler->queue);
    buf_free(&handler->qmgr);
}
