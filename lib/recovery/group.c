#include "recovery/group.h"

/* Far above MQ's 32 members and 64 structures to a group. */
enum { MEMBER_LIMIT = 512, STRUCTURE_LIMIT = 2048 };

struct group_builder {
    struct sharing_group *group;
    const struct history *history;
    struct map prefixes;        /* to a struct member pointer */
    struct map structure_names; /* that a message other than an error gives */
    bool several_groups;
};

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

static struct member *member_named(struct sharing_group *group, struct span name)
{
    struct member *member = map_obtain(&group->members, name, sizeof *member);

    check_limit(&group->members, MEMBER_LIMIT, "members");
    member->name = map_key(member);
    member->party = member->party ? member->party : member;
    return member;
}

/* Takes note that two members are in one group, unless their groups have different names. */
static void join(struct sharing_group *group, const struct member *a, const struct member *b)
{
    const struct member *party = a->party, *joining = b->party;
    const struct span name = a->group.len ? a->group : b->group;

    if (party == joining || (b->group.len && !span_equal(name, b->group)))
        return;
    MAP_EACH (member, &group->members, struct member) {
        if (member->party == party || member->party == joining) {
            member->party = party;
            member->group = name;
        }
    }
}

static struct span name_for_prefix(const struct group_builder *builder, struct span prefix)
{
    const struct span name = without_symbols(prefix);

    MAP_EACH (other, &builder->prefixes, struct member *const)
        if (span_equal(without_symbols(map_key(other)), name) && map_key(other).len > name.len &&
            prefix.len > name.len)
            return prefix; /* +MQ and -MQ are two members */
    return name;
}

static struct member *member_with_prefix(struct group_builder *builder, struct span prefix)
{
    struct member **known = map_find(&builder->prefixes, prefix);

    if (known)
        return *known;
    const struct member_names *identity = map_find(&builder->history->identities, prefix);
    struct member *member =
        member_named(builder->group, identity ? identity->qmgr : name_for_prefix(builder, prefix));

    if (identity)
        member->group = identity->group;
    *(struct member **)map_add(&builder->prefixes, prefix, sizeof(struct member *)) = member;
    check_limit(&builder->prefixes, MEMBER_LIMIT, "members");
    return member;
}

static void find_members(struct group_builder *builder, struct history *history)
{
    struct sharing_group *group = builder->group;

    for (size_t i = 0; i < history->events.count; i++) {
        struct cf_event *event = &history->events.items[i];

        event->member = event->prefix.len ? member_with_prefix(builder, event->prefix)
                                          : member_named(group, event->qmgr);
        if (event->speaker.len)
            join(group, event->member, member_with_prefix(builder, event->speaker));
        if (event->kind != EVENT_ERROR)
            map_intern(&builder->structure_names, event->structure);
    }
    MAP_EACH (a, &group->members, const struct member)
        MAP_EACH (b, &group->members, const struct member)
            if (a->group.len && span_equal(a->group, b->group))
                join(group, a, b);
            else if (a->group.len && b->group.len)
                builder->several_groups = true;
}

/* Two groups can write to one SYSLOG, and each have a structure of the same name. */
static struct structure *structure_of(struct group_builder *builder, const struct cf_event *event)
{
    const struct span group = builder->several_groups ? event->member->group : NO_SPAN;
    const uintptr_t key[] = {group.len ? (uintptr_t)group.ptr : 0, (uintptr_t)event->structure.ptr};
    struct structure *structure =
        map_obtain(&builder->group->structures, KEY_OF(key), sizeof *structure);

    check_limit(&builder->group->structures, STRUCTURE_LIMIT, "structures");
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

static void file_event(struct sharing_group *group, struct structure *structure,
                       const struct cf_event *event)
{
    *ARRAY_PUSH(event->member->events) = event;
    if (event_is(event, GIVES_RBA)) {
        raise_latest(event->member, event->first);
        raise_latest(event->member, event->last);
    }
    if (structure) {
        *ARRAY_PUSH(structure->events) = event;
        if (event_is(event, KIND(USED) | GIVES_RBA) &&
            !structure_is_used_by(structure, event->member))
            *ARRAY_PUSH(structure->users) = event->member;
    } else if (event_is(event, KIND(DAMAGED) | KIND(BACKUP_ORDERED)) && !event->structure.len) {
        *ARRAY_PUSH(group->unaddressed) = event;
    }
}

static void sort_event(struct group_builder *builder, struct cf_event *event, moment until)
{
    struct structure *structure = NULL;

    /* The administration structure is never backed up, so has no row. All need it to recover. */
    const bool is_admin = span_is_nocase(event->structure, "CSQ_ADMIN");

    if (is_admin && event_is(event, KIND(FAILED) | KIND(FAILURE_DISPLAYED) | KIND(RECOVERY_FAILED) |
                                        KIND(RECOVERY_DISPLAYED)))
        event->kind = EVENT_ERROR;
    if (!is_admin && event->structure.len && map_find(&builder->structure_names, event->structure))
        structure = structure_of(builder, event);
    else if (!is_admin || event->kind == EVENT_ERROR)
        event->structure = NO_SPAN;
    /* A display's own times are on a clock that is not known, so they cannot rule it out. */
    if (!event->time.dated || event->time.when <= until ||
        event_is(event, KIND(BACKUP_DISPLAYED) | KIND(FAILURE_DISPLAYED))) {
        file_event(builder->group, structure, event);
    } else {
        builder->group->later_events++;
        if (structure)
            structure->later_events++;
    }
}

/* NULL if the names of its data sets point to no member, or to several. */
static struct member *owner_of_map(const struct group_builder *builder, const struct log_map *map)
{
    struct member *owner = NULL;

    MAP_EACH (known, &builder->prefixes, struct member *const)
        if (map->origin.owner.len &&
            (span_equal(map_key(known), map->origin.owner) ||
             span_equal(without_symbols(map_key(known)), map->origin.owner)))
            return *known;
    if (map->origin.owner.len)
        return member_named(builder->group, without_symbols(map->origin.owner));
    for (size_t i = 0; i < map->data_sets.count; i++) {
        struct span name = map->data_sets.items[i].name;
        const struct span *prefix = map_find(&builder->history->data_sets, name);
        struct member **known = prefix ? map_find(&builder->prefixes, *prefix) : NULL;

        /* A message that names the data set comes before a member among its qualifiers. */
        while (name.len) {
            const struct span qualifier = span_take_until(&name, '.');
            struct member *member = known ? *known : map_find(&builder->group->members, qualifier);

            if (member && member->name.len && owner && member != owner)
                return NULL;
            owner = member && member->name.len ? member : owner;
        }
    }
    return owner;
}

static uint64_t reach_of(const struct log_map *map)
{
    uint64_t reach = map->highest_written;

    for (size_t i = 0; i < map->data_sets.count; i++)
        if (map->data_sets.items[i].first > reach)
            reach = map->data_sets.items[i].first;
    return reach;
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
static void give_maps(const struct group_builder *builder, const struct log_maps *maps)
{
    for (size_t i = 0; i < maps->all.count; i++) {
        const struct log_map *map = &maps->all.items[i];
        struct member *member = owner_of_map(builder, map);

        if (!member)
            builder->group->has_stray_map |= map->data_sets.count > 0;
        else if (!map->has_active_logs)
            give_map(member, map);
        else if (!member->newest_map || reach_of(map) >= reach_of(member->newest_map))
            member->newest_map = map;
    }
    MAP_EACH (member, &builder->group->members, struct member) {
        if (member->newest_map)
            give_map(member, member->newest_map);
        ARRAY_SORT(member->listed, by_rba);
    }
}

void group_build(struct sharing_group *group, struct history *history, const struct log_maps *maps,
                 moment until)
{
    struct group_builder builder = {.group = group, .history = history};

    find_members(&builder, history);
    for (size_t i = 0; i < history->events.count; i++)
        sort_event(&builder, &history->events.items[i], until);
    give_maps(&builder, maps);
    map_free(&builder.prefixes);
    map_free(&builder.structure_names);
}

void group_free(struct sharing_group *group)
{
    MAP_EACH (member, &group->members, struct member) {
        free(member->events.items);
        free(member->listed.items);
    }
    MAP_EACH (structure, &group->structures, struct structure) {
        free(structure->events.items);
        free(structure->users.items);
    }
    map_free(&group->members);
    map_free(&group->structures);
    free(group->unaddressed.items);
}
