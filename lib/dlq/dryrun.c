#include "dlq/dryrun.h"

#include <inttypes.h>

#include "dlq/pattern.h"
#include "mq/codepage.h"

/* A NUL stays a NUL: runmqdlq does not take it for a blank. */
static void set_text(struct facts *facts, enum keyword keyword, struct span field, bool is_ebcdic)
{
    char *to = facts->text[keyword];

    memset(to, ' ', NAME_SIZE);
    for (size_t i = 0; i < field.len; i++)
        to[i] = (char)(is_ebcdic ? ebcdic_to_latin1(field.ptr[i]) : field.ptr[i]);
}

bool facts_read(struct facts *facts, const struct unpacked_row *message)
{
    const struct descriptor *md = &message->md;
    const struct labels labels = descriptor_labels(md);
    struct header dlh;

    if (header_read(&dlh, HEADER_DLH, buf_span(&message->body), &labels) ||
        read_u32(dlh.bytes, 4, dlh.order) != 1)
        return false;
    const bool is_ebcdic = ccsid_is_ebcdic(dlh.ccsid);

    set_text(facts, KEY_DESTQ, span_part(dlh.bytes, DLH_DESTQ_AT, NAME_SIZE), is_ebcdic);
    set_text(facts, KEY_DESTQM, span_part(dlh.bytes, DLH_DESTQM_AT, NAME_SIZE), is_ebcdic);
    set_text(facts, KEY_FORMAT,
             span_part(dlh.bytes, header_types[HEADER_DLH].next_at + 8, FORMAT_SIZE), is_ebcdic);
    set_text(facts, KEY_APPLNAME, span_at(md->appl, sizeof md->appl), false);
    set_text(facts, KEY_APPLIDAT, span_at(md->identity, sizeof md->identity), false);
    set_text(facts, KEY_USERID, span_at(md->user, sizeof md->user), false);
    set_text(facts, KEY_REPLYQ, span_at(md->reply_q, sizeof md->reply_q), false);
    set_text(facts, KEY_REPLYQM, span_at(md->reply_qmgr, sizeof md->reply_qmgr), false);
    facts->number[KEY_REASON] = read_i32(dlh.bytes, DLH_REASON_AT, dlh.order);
    facts->number[KEY_APPLTYPE] = md->appl_type;
    facts->number[KEY_MSGTYPE] = md->msg_type;
    facts->number[KEY_FEEDBACK] = md->feedback;
    facts->number[KEY_PERSIST] = md->persistence;
    return true;
}

static bool matches(const struct rule *rule, const struct facts *facts)
{
    for (size_t key = 0; key < PATTERNS; key++) {
        const struct setting *pattern = &rule->of[key];

        if (pattern->is_given &&
            (key < TEXT_PATTERNS
                 ? !pattern_matches(pattern->text, span_at(facts->text[key], NAME_SIZE))
                 : pattern->number != facts->number[key]))
            return false;
    }
    return true;
}

const struct rule *rules_match(const struct rules *rules, const struct rule *from,
                               const struct facts *facts)
{
    for (; from < rules->list.items + rules->list.count; from++)
        if (matches(from, facts))
            return from;
    return NULL;
}

static struct span resolve(const struct rule *rule, const struct facts *facts, enum keyword forward,
                           enum keyword retry)
{
    const struct setting *setting = &rule->of[forward];

    if (rule_action(rule) == ACTION_RETRY)
        return span_unpadded(span_at(facts->text[retry], NAME_SIZE));
    return setting->is_variable ? span_unpadded(span_at(facts->text[setting->number], NAME_SIZE))
                                : setting->text;
}

struct span rule_target(const struct rule *rule, const struct facts *facts)
{
    return resolve(rule, facts, KEY_FWDQ, KEY_DESTQ);
}

struct span rule_target_qmgr(const struct rule *rule, const struct facts *facts)
{
    return resolve(rule, facts, KEY_FWDQM, KEY_DESTQM);
}

static bool covers(const struct rule *wider, const struct rule *narrower)
{
    for (size_t key = 0; key < PATTERNS; key++) {
        const struct setting *a = &wider->of[key], *b = &narrower->of[key];

        if (a->is_given && (!b->is_given || (key < TEXT_PATTERNS ? !pattern_covers(a->text, b->text)
                                                                 : a->number != b->number)))
            return false;
    }
    return true;
}

static bool may_overlap(const struct rule *one, const struct rule *other)
{
    for (size_t key = 0; key < PATTERNS; key++) {
        const struct setting *a = &one->of[key], *b = &other->of[key];

        if (a->is_given && b->is_given &&
            (key < TEXT_PATTERNS ? !patterns_may_overlap(a->text, b->text)
                                 : a->number != b->number))
            return false;
    }
    return true;
}

static const struct rule *hidden_by(const struct rules *rules, const struct rule *rule)
{
    for (const struct rule *earlier = rules->list.items; earlier < rule; earlier++)
        if (rule_is_last_word(earlier) && covers(earlier, rule))
            return earlier;
    return NULL;
}

static void review_fallbacks(const struct rules *rules, const struct rule *rule,
                             const bool *is_hidden)
{
    for (size_t i = (size_t)(rule - rules->list.items) + 1; i < rules->list.count; i++) {
        const struct rule *later = &rules->list.items[i];

        if (rule_action(later) == ACTION_DISCARD && !is_hidden[i] && may_overlap(rule, later)) {
            inform(&(struct place){.file = rules->file, .line = later->line},
                   "this DISCARD is a fallback of the rule on line %" PRIu64
                   ": a message that cannot be put is deleted",
                   rule->line);
            return;
        }
        if (rule_is_last_word(later) && covers(later, rule))
            return;
    }
}

static void review_forwarding(const struct rules *rules, const struct rule *rule)
{
    const struct place place = {.file = rules->file, .line = rule->line};
    const struct setting *queue = &rule->of[KEY_FWDQ], *reply_q = &rule->of[KEY_REPLYQ];

    if (queue->is_variable && queue->number == KEY_REPLYQ &&
        (!reply_q->is_given || pattern_matches(reply_q->text, NO_SPAN)))
        inform(&place,
               "FWDQ(&REPLYQ) fails for a message with no reply queue: guard it with REPLYQ(?*)");
    if (queue->text.len && span_equal(queue->text, rules->control.of[KEY_INPUTQ].text) &&
        !rule->of[KEY_FWDQM].is_given)
        inform(&place, "this rule forwards to the input queue, so the message comes round again");
}

void rules_review(const struct rules *rules)
{
    bool *is_hidden = memory_zeroed(rules->list.count, sizeof *is_hidden);

    for (size_t i = 0; i < rules->list.count; i++) {
        const struct rule *rule = &rules->list.items[i], *earlier = hidden_by(rules, rule);

        is_hidden[i] = earlier != NULL;
        if (earlier)
            inform(&(struct place){.file = rules->file, .line = rule->line},
                   "this rule can never be reached: the %s on line %" PRIu64
                   " takes all its messages",
                   action_names[rule_action(earlier)], earlier->line);
    }
    for (size_t i = 0; i < rules->list.count; i++) {
        if (!is_hidden[i] && !rule_is_last_word(&rules->list.items[i])) {
            review_fallbacks(rules, &rules->list.items[i], is_hidden);
            review_forwarding(rules, &rules->list.items[i]);
        }
    }
    free(is_hidden);
}
