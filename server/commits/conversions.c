/*
 * A conversion is an ordinary file, so history, releases, bundles, backups and folders need to know nothing of it. It
 * starts with the hash of its source, which says whether it is up to date. One without that is the team's own.
 */
#include "commits/commit.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "data/files/conversions.h"
#include "support/clock.h"
#include "support/meter.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/** A source or its conversion, as the commit would leave it. */
typedef struct half {
    const char *path;
    bl_change *change; /**< NULL when the commit doesn't name it. */
    bl_content content;
    bool is_there;
} half;

typedef struct plan {
    bl_committer *committer;
    bl_commit_request *request;
    bl_change *changes; /**< The request's, and then those that are added. */
    int count;
    bl_table by_path;
} plan;

/* A refusal may have been the machine's fault, so it is kept only until the commit that follows the staging. */
enum { REFUSAL_SECONDS = 900 };

typedef struct bl_recent_conversion {
    bl_digest source, result;
    bool is_bvh;
    int64_t seconds; /**< When it was made. */
    char refusal[];  /**< Empty when there is a result. */
} recent_conversion;

bool bl_converters_start(bl_converters *converters, const bl_caps *caps) {
    converters->caps = caps;
    pthread_mutex_init(&converters->recent_lock, NULL);
    for (int i = 0; i < BL_CONVERTERS; i++)
        pthread_mutex_init(&converters->running[i], NULL);
    converters->recent = calloc(BL_RECENT_CONVERSIONS, sizeof(recent_conversion *));
    return converters->recent != NULL;
}

void bl_converters_end(bl_converters *converters) {
    for (int i = 0; converters->recent && i < BL_RECENT_CONVERSIONS; i++)
        free(converters->recent[i]);
    free(converters->recent);
}

static recent_conversion **recent_of(bl_converters *converters, const bl_digest *source) {
    return &converters->recent[bl_hash_bytes(0, source->hex, strlen(source->hex)) % BL_RECENT_CONVERSIONS];
}

static bool is_bvh(const half *source) {
    return bl_text_ends_with_ignoring_case(source->path, ".bvh");
}

/** Sets `result`, or else `refusal`, unless it returns false. */
static bool recall(const plan *p, bl_db *db, const half *source, bl_content *result, const char **refusal) {
    bl_converters *converters = &p->committer->converters;
    pthread_mutex_lock(&converters->recent_lock);
    const recent_conversion *recent = *recent_of(converters, &source->content.digest);
    bool is_known =
        recent && strcmp(recent->source.hex, source->content.digest.hex) == 0 && recent->is_bvh == is_bvh(source);
    *result = is_known ? (bl_content){recent->result} : (bl_content){0};
    if (is_known && *recent->refusal && bl_nanoseconds() / 1000000000 - recent->seconds < REFUSAL_SECONDS)
        *refusal = bl_arena_print(p->request->arena, "%s", recent->refusal);
    pthread_mutex_unlock(&converters->recent_lock);
    return *refusal || (result->digest.hex[0] && bl_db_find_content(db, p->request->project, result));
}

static void remember(bl_converters *converters, const half *source, bl_digest result, const char *refusal) {
    recent_conversion *made = malloc(sizeof *made + strlen(refusal) + 1);
    if (!made)
        return;
    *made = (recent_conversion){source->content.digest, result, is_bvh(source), bl_nanoseconds() / 1000000000};
    memcpy(made->refusal, refusal, strlen(refusal) + 1);
    pthread_mutex_lock(&converters->recent_lock);
    recent_conversion **place = recent_of(converters, &made->source), *old = *place;
    *place = made;
    pthread_mutex_unlock(&converters->recent_lock);
    free(old);
}

static bool fail(const plan *p) {
    if (!p->request->fault.happened)
        p->request->fault = (bl_store_fault){.happened = true, .message = "a file could not be converted"};
    return false;
}

static bool copy_out(const plan *p, const bl_content *content, int file) {
    char part[64 << 10];
    bl_db *db = bl_store_begin_read(p->committer->store);
    bool is_copied = true;
    for (size_t at = 0; is_copied && at < content->size; at += sizeof part) {
        size_t size = content->size - at < sizeof part ? content->size - at : sizeof part;
        is_copied =
            bl_db_read_part(db, content, at, size, part) && pwrite(file, part, size, (off_t)at) == (ssize_t)size;
    }
    return bl_store_end_read(db, &p->request->fault) && is_copied;
}

static bl_convert_result run_converter(const plan *p, const char *path, int source, int out) {
    bl_converters *converters = &p->committer->converters;
    pthread_mutex_t *turn = converters->running;
    while (turn < converters->running + BL_CONVERTERS && pthread_mutex_trylock(turn) != 0)
        turn++;
    if (turn == converters->running + BL_CONVERTERS) {
        turn = &converters->running[bl_hash_bytes(0, path, strlen(path)) % BL_CONVERTERS];
        bl_meter_lock(turn);
    }
    bl_convert_caps caps = {converters->caps->convert_seconds, converters->caps->convert_mebibytes,
                            p->committer->projects->limits.file};
    bl_convert_result result = bl_convert(path, source, out, caps);
    pthread_mutex_unlock(turn);
    return result;
}

static bool stage(const plan *p, int file, bl_content *result) {
    struct stat facts;
    void *bytes =
        fstat(file, &facts) == 0 ? mmap(NULL, (size_t)facts.st_size, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;
    if (bytes == MAP_FAILED)
        return false;
    bl_content content = bl_content_of(bytes, (size_t)facts.st_size);
    bool is_staged =
        content.digest.hex[0] && bl_store_stage(p->committer->store, p->request->project, &content, &p->request->fault);
    munmap(bytes, content.size);
    *result = (bl_content){content.digest};
    return is_staged;
}

/** Sets `result`, or else `refusal`. Returns false when the server itself has failed. */
static bool convert(const plan *p, const half *source, bl_content *result, const char **refusal) {
    int in = bl_store_scratch_file(p->committer->store), out = bl_store_scratch_file(p->committer->store);
    bool is_sound =
        in >= 0 && out >= 0 && !atomic_load(p->committer->projects->is_stopping) && copy_out(p, &source->content, in);
    if (is_sound) {
        bl_convert_result conversion = run_converter(p, source->path, in, out);
        if (conversion.outcome != BL_CONVERTED)
            *refusal = bl_arena_print(p->request->arena, "%s", conversion.reason);
        else if ((is_sound = stage(p, out, result)))
            remember(&p->committer->converters, source, result->digest, "");
        if (conversion.outcome == BL_CONVERT_REFUSED)
            remember(&p->committer->converters, source, (bl_digest){0}, *refusal);
    }
    if (in >= 0)
        close(in);
    if (out >= 0)
        close(out);
    return is_sound || fail(p);
}

/** What games have, where the commit doesn't name the file. False for content that the commit will be refused for. */
static bool find_half(const plan *p, bl_db *db, const char *path, half *found) {
    const bl_commit_request *request = p->request;
    bl_change *change = bl_table_get(&p->by_path, path);
    *found = (half){path, change};
    if (change && !change->deletes) {
        bl_content *content = &found->content;
        *content = change->content;
        found->is_there = true;
        return (content->bytes || content->file || bl_db_find_content(db, request->project, content)) &&
               content->size <= p->committer->projects->limits.file;
    }
    bl_stored_file file = {0};
    bl_project_state shown = {request->project, .is_head = true, .hides_invalid = true};
    found->is_there = !change && bl_db_find_file(db, shown, path, request->arena, &file);
    found->content = file.content;
    return true;
}

bl_digest bl_stored_conversion_source(bl_db *db, const bl_content *conversion) {
    char start[BL_STAMP_END];
    return conversion->size >= sizeof start && bl_db_read_part(db, conversion, 0, sizeof start, start)
               ? bl_conversion_source(start)
               : (bl_digest){0};
}

/** With NULL for `content` it is deleted. */
static void set_conversion(plan *p, const half *conversion, const bl_content *content) {
    bl_change *change = conversion->change ? conversion->change : &p->changes[p->count++];
    int64_t if_revision = conversion->change ? change->if_revision : BL_ANY_REVISION;
    *change = (bl_change){.path = conversion->path,
                          .deletes = !content,
                          .if_revision = if_revision,
                          .may_be_gone = true,
                          .allows_secret = true,
                          .allows_unreadable = true};
    if (content)
        change->content = *content;
}

/** A source that is stored flagged leaves the last good conversion to games. */
static void note_refusal(plan *p, const half *source, const half *conversion, const char *refusal) {
    if (!source->change)
        return;
    source->change->conversion_fault = refusal;
    if (source->change->allows_unreadable)
        set_conversion(p, conversion, NULL);
}

static bool plan_pair(plan *p, const char *path) {
    half source, conversion;
    bl_content result;
    bl_db *db = bl_store_begin_read(p->committer->store);
    bool is_known =
        find_half(p, db, path, &source) && find_half(p, db, bl_gltf_path(p->request->arena, path), &conversion);
    bl_digest made_from =
        is_known && conversion.is_there ? bl_stored_conversion_source(db, &conversion.content) : (bl_digest){0};
    bool is_current = is_known && source.is_there && strcmp(made_from.hex, source.content.digest.hex) == 0;
    const char *refusal = NULL;
    bool is_recent = is_known && source.is_there && !is_current && recall(p, db, &source, &result, &refusal);
    if (!bl_store_end_read(db, &p->request->fault))
        return false;
    if (!is_known || (!source.is_there && !source.change))
        return true;
    if (conversion.is_there && !made_from.hex[0]) {
        if (source.change && !conversion.change)
            source.change->has_own_conversion = true;
        return true;
    }
    /* One that is up to date is named too, since another commit may replace both files before this one is written. */
    if (is_current)
        result = conversion.change ? conversion.change->content : (bl_content){conversion.content.digest};
    else if (source.is_there && !is_recent && !convert(p, &source, &result, &refusal))
        return false;
    if (refusal)
        note_refusal(p, &source, &conversion, refusal);
    else
        set_conversion(p, &conversion, source.is_there ? &result : NULL);
    return true;
}

bool bl_convert_ahead(bl_committer *committer, bl_commit_request *request, const char *path, bl_content content,
                      const char **refusal) {
    plan p = {committer, request};
    half source = {path, .content = {content.digest}};
    bl_content result;
    bl_db *db = bl_store_begin_read(committer->store);
    bool is_due =
        bl_db_find_content(db, request->project, &source.content) && !recall(&p, db, &source, &result, refusal);
    return bl_store_end_read(db, &request->fault) && (!is_due || convert(&p, &source, &result, refusal));
}

static const char *source_named_by(bl_arena *arena, const bl_change *change) {
    const char *path = bl_path_is_converted(change->path) ? change->path : bl_source_path(arena, change->path);
    return path && !bl_path_fault(path) ? path : NULL;
}

static bool plan_pairs(plan *p) {
    bl_commit_request *request = p->request;
    bl_db *read = request->read;
    request->read = NULL;
    p->changes = bl_arena_take(request->arena, 2 * (size_t)request->change_count, sizeof *p->changes);
    if ((read && !bl_store_end_read(read, &request->fault)) || !p->changes)
        return fail(p);
    for (; p->count < request->change_count; p->count++) {
        p->changes[p->count] = request->changes[p->count];
        bl_table_claim(&p->by_path, p->changes[p->count].path, &p->changes[p->count]);
    }
    bl_table planned = {request->arena};
    for (int i = 0; i < request->change_count; i++) {
        const char *path = source_named_by(request->arena, &request->changes[i]);
        if (path && !bl_table_claim(&planned, path, path) && !plan_pair(p, path))
            return false;
    }
    return !request->arena->failed || fail(p);
}

bl_commit_outcome bl_commit_changes(bl_committer *committer, bl_commit_request *request) {
    bl_change *given = request->changes;
    int count = request->change_count;
    bool has_pairs = false;
    for (int i = 0; i < count && !has_pairs; i++)
        has_pairs = source_named_by(request->arena, &given[i]) != NULL;
    if (!has_pairs)
        return bl_commit_exactly(committer, request);
    plan p = {committer, request, .by_path = {request->arena}};
    if (!plan_pairs(&p))
        return BL_COMMIT_FAILED;
    request->changes = p.changes;
    request->change_count = p.count;
    bl_commit_outcome outcome = bl_commit_exactly(committer, request);
    request->changes = memcpy(given, p.changes, (size_t)count * sizeof *given);
    request->change_count = count;
    return outcome;
}
