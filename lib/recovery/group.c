/* Sorts events and log listings by member of the queue-sharing group, and events by structure. */
#include "recovery/history.h"

/* Far above MQ's 32 members and 64 structures to a group. */
enum { MEMBER_LIMIT = 512, STRUCTURE_LIMIT = 2048 };

static struct span without_symbols(struct span prefix)
{
    struct span name = prefix;

    while (name.len && !is_alnum(name.ptr[0]))
        name = span_from(name, 1);
    return name.len ? name : prefix;
}

static void check_limit(const struct map *map, size_t limit, const char *what)
{
    if (map_count(map) > limit)
        fault(NULL, "the input is over the limit of %zu %s", limit, what);
}

static struct member *member_named(struct history *history, struct span name)
{
    struct member *member = map_obtain(&history->members, name, sizeof *member);

    check_limit(&history->members, MEMBER_LIMIT, "members");
    member->name = map_key(member);
    member->party = member->party ? member->party : member;
    return member;
}

/* Takes note that two members are in one group, unless their groups have different names. */
static void join(struct history *history, const struct member *a, const struct member *b)
{
    const struct member *party = a->party, *joining = b->party;
    const struct span name = a->group.len ? a->group : b->group;

    if (party == joining || (b->group.len && !span_equal(name, b->group)))
        return;
    MAP_EACH (member, &history->members, struct member) {
        if (member->party == party || member->party == joining) {
            member->party = party;
            member->group = name;
        }
    }
}

static struct span name_for_prefix(const struct history *history, struct span prefix)
{
    const struct span name = without_symbols(prefix);

    MAP_EACH (other, &history->prefixes, struct member *const)
        if (span_equal(without_symbols(map_key(other)), name) && map_key(other).len > name.len &&
            prefix.len > name.len)
            return prefix; /* +MQ and -MQ are two members */
    return name;
}

static struct member *member_with_prefix(struct history *history, struct span prefix)
{
    struct member **known = map_find(&history->prefixes, prefix);

    if (known)
        return *known;
    const struct member_names *identity = map_find(&history->identities, prefix);
    struct member *member =
        member_named(history, identity ? identity->qmgr : name_for_prefix(history, prefix));

    if (identity)
        member->group = identity->group;
    *(struct member **)map_add(&history->prefixes, prefix, sizeof(struct member *)) = member;
    check_limit(&history->prefixes, MEMBER_LIMIT, "members");
    return member;
}

static void find_members(struct history *history)
{
    for (size_t i = 0; i < history->events.count; i++) {
        struct cf_event *event = &history->events.items[i];

        event->member = event->prefix.len ? member_with_prefix(history, event->prefix)
                                          : member_named(history, event->qmgr);
        if (event->speaker.len)
            join(history, event->member, member_with_prefix(history, event->speaker));
        if (event->kind != EVENT_ERROR)
            map_intern(&history->structure_names, event->structure);
    }
    MAP_EACH (a, &history->members, const struct member)
        MAP_EACH (b, &history->members, const struct member)
            if (a->group.len && span_equal(a->group, b->group))
                join(history, a, b);
            else if (a->group.len && b->group.len)
                history->has_several_groups = true;
}

/* Two groups can write to one SYSLOG, and each have a structure of the same name. */
static struct structure *structure_of(struct history *history, const struct cf_event *event)
{
    const struct span group = history->has_several_groups ? event->member->group : NO_SPAN;
    const uintptr_t key[] = {group.len ? (uintptr_t)group.ptr : 0, (uintptr_t)event->structure.ptr};
    struct structure *structure = map_obtain(&history->structures, KEY_OF(key), sizeof *structure);

    check_limit(&history->structures, STRUCTURE_LIMIT, "structures");
    structure->name = event->structure;
    structure->group = group;
    return structure;
}

bool structure_is_used_by(const struct structure *structure, const struct member *member)
{
    for (size_t i = 0; i < structure->users.count; i++)
        if (structure->users.items[i] == member)
            return true;
    return false;
}

static void raise_latest(struct member *member, uint64_t rba)
{
    if (rba != NO_ADDRESS && rba > member->latest_rba)
        member->latest_rba = rba;
}

static void sort_event(struct history *history, struct cf_event *event, moment until)
{
    struct structure *structure = NULL;

    /* The administration structure is never backed up, so has no row. All need it to recover. */
    const bool is_admin = span_is_nocase(event->structure, "CSQ_ADMIN");

    if (is_admin && event_is(event, KIND(FAILED) | KIND(FAILURE_DISPLAYED) | KIND(RECOVERY_FAILED) |
                                        KIND(RECOVERY_DISPLAYED)))
        event->kind = EVENT_ERROR;
    if (!is_admin && event->structure.len && map_find(&history->structure_names, event->structure))
        structure = structure_of(history, event);
    else if (!is_admin || event->kind == EVENT_ERROR)
        event->structure = NO_SPAN;
    /* A display's own times are on a clock that is not known, so they cannot rule it out. */
    if (event->time.dated && event->time.when > until &&
        !event_is(event, KIND(BACKUP_DISPLAYED) | KIND(FAILURE_DISPLAYED))) {
        history->later_events++;
        return;
    }
    *ARRAY_PUSH(event->member->events) = event;
    if (event_is(event, GIVES_RBA)) {
        raise_latest(event->member, event->first);
        raise_latest(event->member, event->last);
    }
    if (structure)
        *ARRAY_PUSH(structure->events) = event;
    else if (event_is(event, KIND(DAMAGED) | KIND(BACKUP_ORDERED)) && !event->structure.len)
        *ARRAY_PUSH(history->unaddressed) = event;
    if (structure && event_is(event, KIND(USED) | GIVES_RBA) &&
        !structure_is_used_by(structure, event->member))
        *ARRAY_PUSH(structure->users) = event->member;
}

/* NULL if the names of its data sets point to no member, or to several. */
static struct member *owner_of_map(struct history *history, const struct log_map *map)
{
    struct member *owner = NULL;

    MAP_EACH (known, &history->prefixes, struct member *const)
        if (map->origin.owner.len &&
            (span_equal(map_key(known), map->origin.owner) ||
             span_equal(without_symbols(map_key(known)), map->origin.owner)))
            return *known;
    if (map->origin.owner.len)
        return member_named(history, without_symbols(map->origin.owner));
    for (size_t i = 0; i < map->data_sets.count; i++) {
        struct span name = map->data_sets.items[i].name;
        const struct span *prefix = map_find(&history->data_sets, name);
        struct member **known = prefix ? map_find(&history->prefixes, *prefix) : NULL;

        /* A message that names the data set comes before a member among its qualifiers. */
        while (name.len) {
            const struct span qualifier = span_take_until(&name, '.');
            struct member *member = known ? *known : map_find(&history->members, qualifier);

            if (member && member->name.len && owner && member != owner)
                return NULL;
            owner = member && member->name.len ? member : owner;
        }
    }
    return owner;
}

static void give_map(struct member *member, const struct log_map *map)
{
    raise_latest(member, map->highest_written);
    keep_oldest(&member->oldest_list, map->origin);
    member->listing_damaged = member->listing_damaged || map->damaged;
    for (size_t i = 0; i < map->data_sets.count; i++) {
        if (map->data_sets.items[i].unusable)
            member->has_stopped_log = true;
        else
            *ARRAY_PUSH(member->listed) = map->data_sets.items[i];
    }
}

/* Of two copies, one that has a time comes first. */
static int by_rba(const void *left, const void *right)
{
    const struct data_set *a = left, *b = right;

    return a->first != b->first ? ORDER_OF(a->first, b->first) : ORDER_OF(b->start, a->start);
}

/* Of two whole listings only the newer counts: the older has archives that were dropped since. */
static void give_maps(struct history *history, const struct inventory *inventory)
{
    for (size_t i = 0; i < inventory->maps.count; i++) {
        const struct log_map *map = &inventory->maps.items[i];
        struct member *member = owner_of_map(history, map);

        if (!member)
            history->has_stray_map |= map->data_sets.count > 0;
        else if (!map->has_active_logs)
            give_map(member, map);
        else if (!member->newest_map || map->reach >= member->newest_map->reach)
            member->newest_map = map;
    }
    MAP_EACH (member, &history->members, struct member) {
        if (member->newest_map)
            give_map(member, member->newest_map);
        ARRAY_SORT(member->listed, by_rba);
    }
}

void history_sort(struct history *history, const struct inventory *inventory, moment until)
{
    find_members(history);
    for (size_t i = 0; i < history->events.count; i++)
        sort_event(history, &history->events.items[i], until);
    give_maps(history, inventory);
}
