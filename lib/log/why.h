/* Why an answer is UNKNOWN: a word for scripts, and the cause and the remedy for people. */
#ifndef MQLOG_LOG_WHY_H
#define MQLOG_LOG_WHY_H

#include "base/span.h"

enum why {
    WHY_NONE,
    WHY_CUT,
    WHY_FILTERED,
    WHY_ORDER,
    WHY_HOLE,
    WHY_OVERLAP,
    WHY_DAMAGE,
    WHY_TYPE,
    WHY_CHAIN,
    WHY_COMMITS,
    WHY_JOINS,
    WHY_DISPLACED,
    WHY_STREAMS,
    WHY_FILE,
    WHY_COPY,
    WHY_UNLISTED,
    WHY_COUNT
};

/* The cause and the remedy are clauses, with no capital and no full stop. */
struct why_text {
    const char *word, *cause, *remedy;
};

extern const struct why_text why_texts[WHY_COUNT];

/* Empty for WHY_NONE. */
static inline struct span why_word(enum why why)
{
    return span_of(why_texts[why].word);
}

/* `otherwise` if the word is empty or not known. */
enum why why_named(struct span word, enum why otherwise);

/* Says on standard error how many answers each cause has left open, and the remedy. */
void why_report(const uint64_t counts[WHY_COUNT], const char *noun, const char *verdict);

#endif
