#include "dlq/handler.h"

#include <inttypes.h>

#include "ledger/dead_letters.h"
#include "stream/escape.h"

/* Reads the message, and finds its rule and where it is to go. False if the row is not sound. */
static bool examine(struct handler *handler, const struct row *row)
{
    const struct rules *rules = handler->rules;
    const enum unpack_result result = unpack_row_to_send(&handler->message, row);
    const struct rule *rule = handler->rule =
        rules && facts_read(&handler->facts, &handler->message)
            ? rules_match(rules, rules->list.items, &handler->facts)
            : NULL;

    if (handler->target.len) {
        buf_set(&handler->queue, handler->target);
        buf_clear(&handler->qmgr);
    } else if (rules) {
        buf_set(&handler->queue, rule ? rule_target(rule, &handler->facts) : NO_SPAN);
        buf_set(&handler->qmgr, rule ? rule_target_qmgr(rule, &handler->facts) : NO_SPAN);
    } else {
        unescape_into(&handler->queue, letter_destination(row).queue);
        unescape_into(&handler->qmgr, letter_destination(row).qmgr);
    }
    return (result != UNPACK_DAMAGED && result != UNPACK_EDITED) || row_has(row, ATTR_ERROR);
}

static void add_rule_keys(struct handler *handler, struct row *row)
{
    const struct rule *rule = handler->rule;
    const struct facts *facts = &handler->facts;
    struct buf *fallbacks = buf_clear(&handler->words);

    for (const struct rule *next = rule; next && !rule_is_last_word(next) &&
                                         (next = rules_match(handler->rules, next + 1, facts));) {
        buf_separate(fallbacks, ",");
        buf_add_u64(fallbacks, next->line);
    }
    if (rule)
        row_set_number(row, ATTR_RULE, rule->line);
    else
        row_set_attr(row, ATTR_RULE, SPAN("none"));
    row_set_attr(row, ATTR_ACTION, span_of(action_names[rule ? rule_action(rule) : ACTION_IGNORE]));
    row_set_attr_bytes(row, ATTR_TARGET, rule ? rule_target(rule, facts) : NO_SPAN);
    row_set_attr_bytes(row, ATTR_TARGETQM, rule ? rule_target_qmgr(rule, facts) : NO_SPAN);
    row_set_attr(row, ATTR_FALLBACK, buf_span(fallbacks));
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
    row_set_text(row, buf_span(&handler->content.text));
    row_set_body(row, body);
}

/* The count to which the letter just examined adds, if unwrapping drops it. Otherwise NULL. */
static uint64_t *count_of_dropped(struct handler *handler, const struct row *row)
{
    const struct rule *rule = handler->rule;

    if (handler->rules && (!rule || rule_is_last_word(rule)))
        return rule && rule_action(rule) == ACTION_DISCARD ? &handler->discarded
                                                           : &handler->ignored;
    return handler->queue.len ? NULL : &handler->unrouted[letter_no_route(row)];
}

static void redirect(struct handler *handler, struct row *row)
{
    const struct labels labels = descriptor_labels(&handler->message.md);
    struct header dlh;

    if ((handler->rule ? !rule_keeps_header(handler->rule) : row_has_dlh(row)) &&
        !header_read(&dlh, HEADER_DLH, buf_span(&handler->message.body), &labels))
        remove_dlh(handler, row, &dlh);
    letter_forget_route(row);
    row_set_attr_bytes(row, ATTR_DESTQM, buf_span(&handler->qmgr));
    row_set_name(row, COL_QUEUE, buf_span(&handler->queue));
}

bool handler_treat(struct handler *handler, struct row *row)
{
    /* A row that is not what it claims would lose that fault by being rewritten. */
    if ((handler->rules || handler->unwraps) && !examine(handler, row)) {
        row_set_attr_bytes(row, ATTR_ERROR, SPAN("the body or descriptor does not match the row"));
        return true;
    }
    uint64_t *dropped = handler->unwraps ? count_of_dropped(handler, row) : NULL;

    if (dropped) {
        ++*dropped;
        return false;
    }
    if (handler->rules)
        add_rule_keys(handler, row);
    if (handler->unwraps)
        redirect(handler, row);
    return true;
}

static void report_dropped(uint64_t count, const char *why)
{
    if (count)
        inform(NULL, "left out %" PRIu64 " message%s %s", count, plural(count), why);
}

void handler_report(const struct handler *handler)
{
    report_dropped(handler->ignored, "that the rules would ignore");
    report_dropped(handler->discarded, "that the rules would discard");
    report_dropped(handler->unrouted[NO_ROUTE_NONE], "for which the rules give no queue");
    for (enum no_route cause = NO_ROUTE_UNSAID; cause < NO_ROUTE_COUNT; cause++)
        if (handler->unrouted[cause])
            inform(NULL,
                   "left out %" PRIu64 " message%s with no known destination (%s); -o QUEUE gives "
                   "one, and -v prints such messages",
                   handler->unrouted[cause], plural(handler->unrouted[cause]),
                   no_route_names[cause].explanation);
}

void handler_free(struct handler *handler)
{
    unpacked_row_free(&handler->message);
    content_free(&handler->content);
    buf_free(&handler->words);
    buf_free(&handler->queue);
    buf_free(&handler->qmgr);
}
