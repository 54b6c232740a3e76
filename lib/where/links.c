#include "where/links.h"

enum role { AS_MSGID, AS_CORRELID, AS_ORIGINAL, ROLES };

/* The stays that have one id, by the field that holds it. */
struct holders {
    ARRAY(struct stay *) as[ROLES];
};

static void index_id(struct links *links, struct stay *stay, const char id[ID_SIZE], enum role role)
{
    if (id_is_zero(id))
        return;
    struct holders *holders = map_obtain(&links->by_id, span_at(id, ID_SIZE), sizeof *holders);

    *ARRAY_PUSH(holders->as[role]) = stay;
}

void links_index(struct links *links, const struct ledger *ledger)
{
    for (size_t i = 0; i < ledger->stays.count; i++) {
        struct stay *stay = ledger->stays.items[i];

        index_id(links, stay, stay->msgid, AS_MSGID);
        index_id(links, stay, stay->correlid, AS_CORRELID);
        index_id(links, stay, stay->xqh_msgid, AS_ORIGINAL);
    }
}

/* A list is emptied as it is used, which keeps the whole search linear. */
static void reach(struct links *links, const char id[ID_SIZE], enum role role, const char *via)
{
    struct holders *holders = map_find(&links->by_id, span_at(id, ID_SIZE));

    if (!holders)
        return;
    for (size_t i = 0; i < holders->as[role].count; i++) {
        struct stay *stay = holders->as[role].items[i];

        if (!stay->is_chosen) {
            stay->is_chosen = true;
            stay->via = via;
            *ARRAY_PUSH(links->frontier) = stay;
        }
    }
    holders->as[role].count = 0;
}

void links_follow(struct links *links, struct stay *start)
{
    if (start->is_chosen)
        return;
    start->is_chosen = true;
    links->frontier.count = 0;
    *ARRAY_PUSH(links->frontier) = start;
    for (size_t i = 0; i < links->frontier.count; i++) {
        const struct stay *stay = links->frontier.items[i];

        /* A transmission message's CorrelId is its original's MsgId, so these come first. */
        reach(links, stay->xqh_msgid, AS_MSGID, "xqh");
        reach(links, stay->xqh_msgid, AS_ORIGINAL, "xqh");
        reach(links, stay->msgid, AS_ORIGINAL, "xqh");
        reach(links, stay->msgid, AS_MSGID, "msgid");
        reach(links, stay->msgid, AS_CORRELID, "reply");
        reach(links, stay->xqh_msgid, AS_CORRELID, "reply");
        reach(links, stay->correlid, AS_MSGID, "request");
        reach(links, stay->correlid, AS_ORIGINAL, "request");
    }
}

void links_free(struct links *links)
{
    MAP_EACH (holders, &links->by_id, struct holders)
        for (size_t role = 0; role < ROLES; role++)
            free(holders->as[role].items);
    map_free(&links->by_id);
    free(links->frontier.items);
}
