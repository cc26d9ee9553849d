#include "project/problem_index.h"

#include "data/documents/examine.h"
#include "data/documents/index.h"
#include "json/writer.h"

#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

/** The files that looked one key up. */
typedef struct watchers {
    LIST_HEAD(, watch) watches;
    char key[];
} watchers;

typedef struct watch {
    struct record *record;
    watchers *group;
    LIST_ENTRY(watch) link;
} watch;

/** One allocation, which has its watches, its uses and its text after it. */
typedef struct record {
    bl_finding finding;
    const char *name; /**< What it called itself. Those who found it by that must hear when it no longer does. */
    int watch_count;
    watch watches[];
} record;

struct bl_survey {
    int64_t project;
    int64_t seq; /**< -1 while it is empty. */
    bool is_kept;
    bool has_failed;
    pthread_mutex_t lock;
    bl_table records, problems; /**< By path. */
    bl_table watchers;          /**< By key. */
    bl_survey *next;
};

static void forget(bl_survey *survey, const char *path) {
    record *old = bl_table_remove(&survey->records, path);
    bl_table_remove(&survey->problems, path);
    for (int i = 0; old && i < old->watch_count; i++) {
        watchers *group = old->watches[i].group;
        LIST_REMOVE(&old->watches[i], link);
        if (LIST_EMPTY(&group->watches))
            free(bl_table_remove(&survey->watchers, group->key));
    }
    free(old);
}

static void empty(bl_survey *survey) {
    bl_table *owners[] = {&survey->records, &survey->watchers};
    for (int i = 0; i < BL_COUNT(owners); i++) {
        void *item;
        for (size_t cursor = 0; (item = bl_table_next(owners[i], &cursor)) != NULL;)
            free(item);
        bl_table_free(owners[i]);
    }
    bl_table_free(&survey->problems);
    survey->records = survey->problems = survey->watchers = (bl_table){0};
    survey->seq = -1;
    survey->has_failed = false;
}

static bool add_watch(bl_survey *survey, record *owner, const char *key) {
    watchers *group = bl_table_get(&survey->watchers, key);
    if (!group) {
        size_t size = strlen(key) + 1;
        group = calloc(1, sizeof *group + size);
        if (!group || !bl_table_put(&survey->watchers, memcpy(group->key, key, size), group)) {
            free(group);
            return false;
        }
    }
    watch *added = &owner->watches[owner->watch_count++];
    *added = (watch){owner, group};
    LIST_INSERT_HEAD(&group->watches, added, link);
    return true;
}

static void add_text(bl_buffer *out, const char *text) {
    bl_buffer_append(out, text, strlen(text) + 1);
}

static const char *next_text(const char **cursor) {
    const char *text = *cursor;
    *cursor += strlen(text) + 1;
    return text;
}

/** Writes the path, the name, the diagnostics, then each use's pointer and target. Returns the number of uses. */
static int write_texts(bl_buffer *out, const char *path, bl_examined file) {
    add_text(out, path);
    add_text(out, bl_document_name(file.document));
    if (file.json->diagnostic_count) {
        bl_buffer_add_byte(out, '[');
        bl_diagnostics_write(out, file.json, path);
        bl_write_array_end(out);
    }
    add_text(out, "");
    int count = 0;
    for (int i = 0; i < file.document->reference_count; i++) {
        const bl_reference *reference = &file.document->references[i];
        if (!bl_examined_uses(file, reference))
            continue;
        add_text(out, bl_json_pointer(&file.document->arena, reference->value));
        add_text(out, reference->target);
        count++;
    }
    out->failed |= file.document->arena.failed;
    return count;
}

static record *make_record(const char *path, bl_examined file) {
    bl_buffer texts = {0};
    int use_count = write_texts(&texts, path, file), need_count = file.document->files.needs.count;
    record *made = texts.failed ? NULL
                                : malloc(sizeof *made + (size_t)need_count * sizeof(watch) +
                                         (size_t)use_count * sizeof(bl_use) + texts.size);
    if (made) {
        bl_use *uses = (bl_use *)(made->watches + need_count);
        const char *cursor = memcpy(uses + use_count, texts.bytes, texts.size);
        const char *own_path = next_text(&cursor), *name = next_text(&cursor), *diagnostics = next_text(&cursor);
        const bl_kind *kind = file.json == &file.document->json ? file.document->kind : NULL;
        *made = (record){{own_path, bl_kind_name(kind), *diagnostics ? diagnostics : NULL, uses, use_count}, name};
        for (int i = 0; i < use_count; i++) {
            uses[i].pointer = next_text(&cursor);
            uses[i].target = next_text(&cursor);
        }
    }
    bl_buffer_free(&texts);
    return made;
}

static bool remember(bl_survey *survey, const char *path, bl_examined file) {
    record *made = make_record(path, file);
    if (!made || !bl_table_put(&survey->records, made->finding.path, made)) {
        free(made);
        return false;
    }
    bl_needs needs = file.document->files.needs;
    for (int i = 0; i < needs.count; i++)
        if (!add_watch(survey, made, needs.items[i].key))
            return false;
    return !made->finding.diagnostics || bl_table_put(&survey->problems, made->finding.path, made);
}

/** The paths that have to be examined. */
typedef struct backlog {
    const bl_survey *survey;
    bl_table paths;
} backlog;

static void add_path(backlog *todo, const char *path) {
    if (!bl_table_get(&todo->paths, path)) {
        const char *copy = bl_arena_print(todo->paths.arena, "%s", path);
        bl_table_put(&todo->paths, copy, copy);
    }
}

static void add_watchers(backlog *todo, const char *key) {
    const watchers *group = key ? bl_table_get(&todo->survey->watchers, key) : NULL;
    for (const watch *each = group ? LIST_FIRST(&group->watches) : NULL; each; each = LIST_NEXT(each, link))
        add_path(todo, each->record->finding.path);
}

static bool add_affected(void *context, const bl_stored_file *file) {
    backlog *todo = context;
    bl_arena scratch = {0};
    if (bl_path_is_examined(file->path))
        add_path(todo, file->path);
    add_watchers(todo, bl_path_key(&scratch, file->path));
    add_watchers(todo, bl_name_key(&scratch, file->path, file->name));
    const record *old = bl_table_get(&todo->survey->records, file->path);
    if (old)
        add_watchers(todo, bl_name_key(&scratch, file->path, old->name));
    todo->paths.arena->failed |= scratch.failed;
    bl_arena_free(&scratch);
    return true;
}

static void examine(bl_survey *survey, bl_view *view, const char *path) {
    forget(survey, path);
    bl_examined file = bl_view_examine(view, path);
    survey->has_failed |= file.document && (file.document->files.is_incomplete || !remember(survey, path, file));
    bl_document_destroy(file.document);
}

static void catch_up(bl_survey *survey, bl_server *server, bl_db *db, bl_moment at) {
    bl_arena arena = {0};
    backlog todo = {survey, {&arena}};
    if (survey->seq < 0)
        bl_db_list_files(db, at, &(bl_file_filter){0}, add_affected, &todo);
    for (int64_t seq = survey->seq + 1; survey->seq >= 0 && seq <= at.seq; seq++)
        bl_db_list_changes(db, at.project, seq, NULL, add_affected, &todo);
    bl_view view;
    bl_view_start(&view, server, db, at, &arena);
    const char *path;
    for (size_t cursor = 0; !survey->has_failed && (path = bl_table_next(&todo.paths, &cursor)) != NULL;)
        examine(survey, &view, path);
    survey->has_failed |= arena.failed || bl_db_has_failed(db);
    survey->seq = at.seq;
    bl_arena_free(&arena);
}

static bl_survey *create(int64_t project, bool is_kept) {
    bl_survey *survey = calloc(1, sizeof *survey);
    if (survey) {
        *survey = (bl_survey){project, -1, is_kept};
        pthread_mutex_init(&survey->lock, NULL);
    }
    return survey;
}

static void destroy(bl_survey *survey) {
    empty(survey);
    pthread_mutex_destroy(&survey->lock);
    free(survey);
}

static bl_survey *find_kept(bl_server *server, int64_t project) {
    pthread_mutex_lock(&server->cache_lock);
    bl_survey **place = &server->surveys;
    while (*place && (*place)->project != project)
        place = &(*place)->next;
    if (!*place)
        *place = create(project, true);
    bl_survey *survey = *place;
    pthread_mutex_unlock(&server->cache_lock);
    return survey;
}

bl_survey *bl_survey_open(bl_server *server, bl_db *db, bl_moment at) {
    at.is_head &= !at.hides_drafts;
    bl_survey *survey = at.is_head ? find_kept(server, at.project) : create(at.project, false);
    if (!survey)
        return NULL;
    if (at.is_head)
        at.seq = bl_db_project_seq(db, at.project);
    pthread_mutex_lock(&survey->lock);
    if (survey->seq < at.seq)
        catch_up(survey, server, db, at);
    if (!survey->has_failed)
        return survey;
    empty(survey);
    bl_survey_close(survey);
    return NULL;
}

void bl_survey_close(bl_survey *survey) {
    if (!survey)
        return;
    pthread_mutex_unlock(&survey->lock);
    if (!survey->is_kept)
        destroy(survey);
}

int64_t bl_survey_seq(const bl_survey *survey) {
    return survey->seq;
}

static void add_finding(bl_findings *found, bl_arena *arena, const record *each) {
    const bl_finding **items = bl_arena_grow(arena, found->items, found->count, sizeof(bl_finding *));
    if (items) {
        items[found->count++] = &each->finding;
        found->items = items;
    }
}

static int by_path(const void *left, const void *right) {
    return strcmp((*(const bl_finding *const *)left)->path, (*(const bl_finding *const *)right)->path);
}

static bl_findings sorted(bl_findings found) {
    if (found.count)
        qsort(found.items, (size_t)found.count, sizeof(bl_finding *), by_path);
    return found;
}

bl_findings bl_survey_problems(const bl_survey *survey, bl_arena *arena) {
    bl_findings found = {0};
    const record *each;
    for (size_t cursor = 0; (each = bl_table_next(&survey->problems, &cursor)) != NULL;)
        add_finding(&found, arena, each);
    return sorted(found);
}

bl_findings bl_survey_dependents(const bl_survey *survey, const char *path, bl_arena *arena) {
    bl_findings found = {0};
    const watchers *group = bl_table_get(&survey->watchers, bl_path_key(arena, path));
    for (const watch *each = group ? LIST_FIRST(&group->watches) : NULL; each; each = LIST_NEXT(each, link))
        add_finding(&found, arena, each->record);
    return sorted(found);
}

const bl_finding *bl_survey_find(const bl_survey *survey, const char *path) {
    const record *found = bl_table_get(&survey->records, path);
    return found ? &found->finding : NULL;
}

void bl_surveys_forget(bl_server *server) {
    for (bl_survey **place = &server->surveys, *survey;; place = &survey->next) {
        pthread_mutex_lock(&server->cache_lock);
        survey = *place;
        pthread_mutex_unlock(&server->cache_lock);
        if (!survey)
            return;
        pthread_mutex_lock(&survey->lock);
        empty(survey);
        pthread_mutex_unlock(&survey->lock);
    }
}

void bl_surveys_free(bl_server *server) {
    while (server->surveys) {
        bl_survey *survey = server->surveys;
        server->surveys = survey->next;
        destroy(survey);
    }
}
