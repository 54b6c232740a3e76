/* What runmqdlq would do with a message, and what is likely to be a mistake in a table. */
#ifndef MQLOG_DLQ_DRYRUN_H
#define MQLOG_DLQ_DRYRUN_H

#include "dlq/rules.h"
#include "mq/unpacked_row.h"

/* What the patterns are compared with. Text is in the local character set, and still padded. */
struct facts {
    char text[TEXT_PATTERNS][NAME_SIZE];
    int32_t number[PATTERNS];
};

/* False if the message has no valid MQDLH, so that no rule applies. */
bool facts_read(struct facts *facts, const struct unpacked_row *message);

/* The first rule from `from` on that matches, or NULL. */
const struct rule *rules_match(const struct rules *rules, const struct rule *from,
                               const struct facts *facts);

/* Where the rule would put the message: two names without padding, which may be empty. */
struct span rule_target(const struct rule *rule, const struct facts *facts);
struct span rule_target_qmgr(const struct rule *rule, const struct facts *facts);

/* Warns of rules that are never reached, and of a DISCARD that a failed put falls through to. */
void rules_review(const struct rules *rules);

#endif
