/* A doubly linked list whose links live inside the items. All zeros is an empty list. */
#ifndef MQLOG_BASE_LIST_H
#define MQLOG_BASE_LIST_H

#include <stddef.h>

/* The structure of `type` whose `member` is at `pointer`. NULL stays NULL. */
#define OWNER(pointer, type, member) ((type *)owner_at(pointer, offsetof(type, member)))

static inline void *owner_at(void *member, size_t offset)
{
    return member ? (char *)member - offset : NULL;
}

struct link {
    struct link *previous, *next;
};

struct list {
    struct link *first, *last;
};

/* The loop's body must not remove `item`. */
#define LIST_EACH(item, list, type, member)                                                        \
    for (type * (item) = OWNER((list)->first, type, member); item;                                 \
         (item) = OWNER((item)->member.next, type, member))

static inline void list_append(struct list *list, struct link *link)
{
    *link = (struct link){list->last, NULL};
    *(list->last ? &list->last->next : &list->first) = link;
    list->last = link;
}

static inline void list_remove(struct list *list, struct link *link)
{
    if (link->previous)
        link->previous->next = link->next;
    if (link->next)
        link->next->previous = link->previous;
    if (list->first == link)
        list->first = link->next;
    if (list->last == link)
        list->last = link->previous;
}

/* `to` takes the place of `from`. */
static inline void list_replace(struct list *list, const struct link *from, struct link *to)
{
    *to = *from;
    *(to->previous ? &to->previous->next : &list->first) = to;
    *(to->next ? &to->next->previous : &list->last) = to;
}

#endif
