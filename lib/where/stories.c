#include "where/stories.h"

struct stories stories_open(struct query *query)
{
    struct stories stories = {
        .query = query,
        .ties = {.ledger = &query->ledger,
                 .choices = memory_zeroed(ledger_count(&query->ledger), sizeof(struct choice)),
                 .follows_transactions = query->follows_transactions,
                 .has_publications = query->has_publications}};

    return stories;
}

static int rising(const void *a, const void *b)
{
    return ORDER_OF(*(const uint32_t *)a, *(const uint32_t *)b);
}

/* With -q or -F, all that is printed may be a reply. The answer is still about what was asked for.
 */
static size_t subject_of(const struct stories *stories)
{
    size_t unprinted = NOT_FOUND;

    for (size_t i = 0; i < stories->stays.count; i++) {
        const size_t index = stories->stays.items[i];
        const struct choice *choice = &stories->query->choices[index];

        if (choice->is_asked_for && choice->is_chosen)
            return index;
        if (choice->is_asked_for && unprinted == NOT_FOUND)
            unprinted = index;
    }
    return unprinted != NOT_FOUND ? unprinted : stories->next;
}

bool stories_next(struct stories *stories)
{
    const struct choice *choices = stories->query->choices;
    const size_t count = ledger_count(&stories->query->ledger);
    struct story_ties *ties = &stories->ties;

    while (stories->next < count &&
           (!choices[stories->next].is_chosen || ties->choices[stories->next].is_chosen))
        stories->next++;
    if (stories->next == count)
        return false;
    if (!ties->is_indexed)
        story_index(ties);
    story_follow(ties, stories->next);
    stories->stays.count = 0;
    for (size_t i = 0; i < ties->frontier.count; i++)
        *ARRAY_PUSH(stories->stays) = ties->frontier.items[i];
    ARRAY_SORT(stories->stays, rising);

    stories->subject = subject_of(stories);
    return true;
}

size_t stories_count(struct query *query)
{
    struct stories stories = stories_open(query);
    size_t count = 0;

    while (stories_next(&stories))
        count++;
    stories_close(&stories);
    return count;
}

void stories_close(struct stories *stories)
{
    free(stories->ties.choices);
    story_free(&stories->ties);
    free(stories->stays.items);
}
