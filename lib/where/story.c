#include "where/story.h"

enum role { AS_MSGID, AS_CORRELID, AS_ORIGINAL, ROLES };

/* The stays that have one id, by the field that holds it. */
struct holders {
    ARRAY(struct stay *) as[ROLES];
};

static void index_id(struct story *story, struct stay *stay, const char id[ID_SIZE], enum role role)
{
    if (id_is_zero(id))
        return;
    struct holders *holders = map_obtain(&story->by_id, span_at(id, ID_SIZE), sizeof *holders);

    *ARRAY_PUSH(holders->as[role]) = stay;
}

void story_index(struct story *story, const struct ledger *ledger)
{
    for (size_t i = 0; i < ledger->stays.count; i++) {
        struct stay *stay = ledger->stays.items[i];

        index_id(story, stay, stay->msgid, AS_MSGID);
        index_id(story, stay, stay->correlid, AS_CORRELID);
        index_id(story, stay, stay->xqh_msgid, AS_ORIGINAL);
    }
}

/* A list is emptied as it is used, which keeps the whole search linear. */
static void reach(struct story *story, const char id[ID_SIZE], enum role role, const char *via)
{
    struct holders *holders = map_find(&story->by_id, span_at(id, ID_SIZE));

    if (!holders)
        return;
    for (size_t i = 0; i < holders->as[role].count; i++) {
        struct stay *stay = holders->as[role].items[i];

        if (!stay->is_chosen) {
            stay->is_chosen = true;
            stay->via = via;
            *ARRAY_PUSH(story->frontier) = stay;
        }
    }
    holders->as[role].count = 0;
}

void story_follow(struct story *story, struct stay *start)
{
    if (start->is_chosen)
        return;
    start->is_chosen = true;
    story->frontier.count = 0;
    *ARRAY_PUSH(story->frontier) = start;
    for (size_t i = 0; i < story->frontier.count; i++) {
        const struct stay *stay = story->frontier.items[i];

        /* A transmission message's CorrelId is its original's MsgId, so these come first. */
        reach(story, stay->xqh_msgid, AS_MSGID, "xqh");
        reach(story, stay->xqh_msgid, AS_ORIGINAL, "xqh");
        reach(story, stay->msgid, AS_ORIGINAL, "xqh");
        reach(story, stay->msgid, AS_MSGID, "msgid");
        reach(story, stay->msgid, AS_CORRELID, "reply");
        reach(story, stay->xqh_msgid, AS_CORRELID, "reply");
        reach(story, stay->correlid, AS_MSGID, "request");
        reach(story, stay->correlid, AS_ORIGINAL, "request");
    }
}

void story_free(struct story *story)
{
    MAP_EACH (holders, &story->by_id, struct holders)
        for (size_t role = 0; role < ROLES; role++)
            free(holders->as[role].items);
    map_free(&story->by_id);
    free(story->frontier.items);
}
