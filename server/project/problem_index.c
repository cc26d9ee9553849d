#include "project/problem_index.h"

#include "data/documents/examine.h"
#include "data/documents/index.h"
#include "store/branches.h"
#include "support/meter.h"
#include "json/writer.h"

#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

/* A project's branches share a few indexes. Moving one to another branch examines only what differs between the two. */
enum { INDEXES_FOR_BRANCHES = 4 };

/** The files that looked one key up. */
typedef struct dependents {
    LIST_HEAD(, dependency) dependencies;
    char key[];
} dependents;

typedef struct dependency {
    struct record *record;
    dependents *group;
    LIST_ENTRY(dependency) link;
} dependency;

/** One allocation, which has its watches, its uses and its text after it. */
typedef struct record {
    bl_indexed_file file;
    const char
        *name; /**< The document's own name. When that changes, the files that found it by name are examined again. */
    int dependency_count;
    dependency dependencies[];
} record;

struct bl_problem_index {
    /* Guarded by the context's lock. */
    int64_t main, wanted; /**< The project, and the branch that last asked for it. */
    uint64_t last_use;

    int64_t project; /**< The branch that it describes. */
    int64_t seq;     /**< -1 while it is empty. */
    bool is_kept;
    bool has_failed;
    pthread_mutex_t lock;
    bl_table records, problems; /**< By path. */
    bl_table dependents;        /**< By key. */
    bl_problem_index *next;
};

static void forget(bl_problem_index *index, const char *path) {
    record *old = bl_table_remove(&index->records, path);
    bl_table_remove(&index->problems, path);
    for (int i = 0; old && i < old->dependency_count; i++) {
        dependents *group = old->dependencies[i].group;
        LIST_REMOVE(&old->dependencies[i], link);
        if (LIST_EMPTY(&group->dependencies))
            free(bl_table_remove(&index->dependents, group->key));
    }
    free(old);
}

static void empty(bl_problem_index *index) {
    bl_table *owners[] = {&index->records, &index->dependents};
    for (int i = 0; i < BL_COUNT(owners); i++) {
        void *item;
        for (size_t cursor = 0; (item = bl_table_next(owners[i], &cursor)) != NULL;)
            free(item);
        bl_table_free(owners[i]);
    }
    bl_table_free(&index->problems);
    index->records = index->problems = index->dependents = (bl_table){0};
    index->seq = -1;
    index->has_failed = false;
}

static bool add_dependency(bl_problem_index *index, record *owner, const char *key) {
    dependents *group = bl_table_get(&index->dependents, key);
    if (!group) {
        size_t size = strlen(key) + 1;
        group = calloc(1, sizeof *group + size);
        if (!group || !bl_table_put(&index->dependents, memcpy(group->key, key, size), group)) {
            free(group);
            return false;
        }
    }
    dependency *added = &owner->dependencies[owner->dependency_count++];
    *added = (dependency){owner, group};
    LIST_INSERT_HEAD(&group->dependencies, added, link);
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
                                : malloc(sizeof *made + (size_t)need_count * sizeof(dependency) +
                                         (size_t)use_count * sizeof(bl_use) + texts.size);
    if (made) {
        bl_use *uses = (bl_use *)(made->dependencies + need_count);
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

static bool remember(bl_problem_index *index, const char *path, bl_examined file) {
    record *made = make_record(path, file);
    if (!made || !bl_table_put(&index->records, made->file.path, made)) {
        free(made);
        return false;
    }
    bl_needs needs = file.document->files.needs;
    for (int i = 0; i < needs.count; i++)
        if (!add_dependency(index, made, needs.items[i].key))
            return false;
    return !made->file.diagnostics || bl_table_put(&index->problems, made->file.path, made);
}

/** The paths that have to be examined. */
typedef struct backlog {
    const bl_problem_index *index;
    bl_table paths;
    bl_view *view;
} backlog;

static void add_path(backlog *todo, const char *path) {
    if (!bl_table_get(&todo->paths, path)) {
        const char *copy = bl_arena_print(todo->paths.arena, "%s", path);
        bl_table_put(&todo->paths, copy, copy);
    }
}

static void add_dependents(backlog *todo, const char *key) {
    const dependents *group = key ? bl_table_get(&todo->index->dependents, key) : NULL;
    for (const dependency *each = group ? LIST_FIRST(&group->dependencies) : NULL; each; each = LIST_NEXT(each, link))
        add_path(todo, each->record->file.path);
}

static bool add_affected(void *context, const bl_stored_file *file) {
    backlog *todo = context;
    bl_arena scratch = {0};
    if (bl_path_is_examined(file->path) || file->is_invalid || bl_table_get(&todo->index->records, file->path))
        add_path(todo, file->path);
    add_dependents(todo, bl_path_key(&scratch, file->path));
    add_dependents(todo, bl_name_key(&scratch, file->path, file->name));
    const record *old = bl_table_get(&todo->index->records, file->path);
    if (old)
        add_dependents(todo, bl_name_key(&scratch, file->path, old->name));
    todo->paths.arena->failed |= scratch.failed;
    bl_arena_free(&scratch);
    return true;
}

/** A file of no kind has no errors of its own, so this says why games don't get it. */
static bl_examined explain_flag(bl_view *view, const bl_stored_file *stored, bl_examined file) {
    if (!file.document)
        file.document = bl_document_read("", 0, &(bl_document_options){"flagged"});
    if (!file.document)
        return file;
    bl_json *json = &file.document->json;
    const char *secret = bl_view_find_secret(view, stored->path, &stored->content);
    if (secret)
        bl_report(json, BL_ERROR, "secret", NULL,
                  "%s Games don't get it. If it was ever released, replace the secret. Then delete the file.", secret);
    else
        bl_report(json, BL_ERROR, "unreadable", NULL, "It can't be read, so games get its last good revision.");
    bl_diagnostics_finish(json);
    return (bl_examined){file.document, json};
}

static void examine(bl_problem_index *index, bl_view *view, const char *path) {
    forget(index, path);
    bl_examined file = bl_path_is_examined(path) ? bl_view_examine(view, path) : (bl_examined){0};
    bl_arena scratch = {0};
    bl_stored_file stored;
    if (!(file.document && file.document->kind) && bl_db_find_file(view->db, view->at, path, &scratch, &stored) &&
        stored.is_invalid)
        file = explain_flag(view, &stored, file);
    bl_arena_free(&scratch);
    index->has_failed |= file.document && (file.document->files.is_incomplete || !remember(index, path, file));
    bl_document_destroy(file.document);
}

static void add_diverged(void *context, const char *path) {
    backlog *todo = context;
    bl_arena scratch = {0};
    bl_stored_file file;
    bool is_there = bl_db_find_file(todo->view->db, todo->view->at, path, &scratch, &file);
    add_affected(todo, is_there ? &file : &(bl_stored_file){path});
    todo->paths.arena->failed |= scratch.failed;
    bl_arena_free(&scratch);
}

static void catch_up(bl_problem_index *index, bl_project_context *projects, bl_db *db, bl_project_state at) {
    bl_arena arena = {0};
    bl_view view;
    bl_view_start(&view, projects, db, at, &arena);
    backlog todo = {index, {&arena}, &view};
    /* The branch that it describes may be deleted, or be further than this read can see. */
    if (index->project != at.project && bl_db_project_seq(db, index->project) < index->seq)
        empty(index);
    if (index->seq < 0)
        bl_db_list_files(db, at, &(bl_file_filter){0}, add_affected, &todo);
    else
        bl_db_list_diverged(db, (bl_point){index->project, index->seq}, (bl_point){at.project, at.seq}, add_diverged,
                            &todo);
    index->project = at.project;
    const char *path;
    for (size_t cursor = 0; !index->has_failed && (path = bl_table_next(&todo.paths, &cursor)) != NULL;)
        examine(index, &view, path);
    index->has_failed |= arena.failed || bl_db_has_failed(db);
    index->seq = at.seq;
    bl_arena_free(&arena);
}

static bl_problem_index *create(int64_t project, bool is_kept) {
    bl_problem_index *index = calloc(1, sizeof *index);
    if (index) {
        *index = (bl_problem_index){.project = project, .seq = -1, .is_kept = is_kept};
        pthread_mutex_init(&index->lock, NULL);
    }
    return index;
}

static void destroy(bl_problem_index *index) {
    empty(index);
    pthread_mutex_destroy(&index->lock);
    free(index);
}

/** Main keeps its own. A branch that has none gets a new one, or else the one that has been idle longest. */
static bl_problem_index *find_kept(bl_project_context *projects, int64_t main, int64_t project) {
    pthread_mutex_lock(&projects->cache_lock);
    bl_problem_index **place = &projects->indexes, *idlest = NULL;
    int count = 0;
    for (; *place && (*place)->wanted != project; place = &(*place)->next) {
        if ((*place)->main != main || (*place)->wanted == main)
            continue;
        count++;
        idlest = idlest && idlest->last_use < (*place)->last_use ? idlest : *place;
    }
    if (!*place && (project == main || count < INDEXES_FOR_BRANCHES))
        idlest = *place = create(project, true);
    bl_problem_index *index = *place ? *place : idlest;
    if (index) {
        index->main = main;
        index->wanted = project;
        index->last_use = ++projects->index_uses;
    }
    pthread_mutex_unlock(&projects->cache_lock);
    return index;
}

bl_problem_index *bl_problem_index_open(bl_project_context *projects, bl_db *db, bl_project_state at) {
    at.is_head &= !at.hides_invalid;
    bl_problem_index *index =
        at.is_head ? find_kept(projects, bl_db_main_of(db, at.project), at.project) : create(at.project, false);
    if (!index)
        return NULL;
    if (at.is_head)
        at.seq = bl_db_project_seq(db, at.project);
    bl_meter_lock(&index->lock);
    if (index->project != at.project || index->seq < at.seq)
        catch_up(index, projects, db, at);
    if (!index->has_failed)
        return index;
    empty(index);
    bl_problem_index_close(index);
    return NULL;
}

void bl_problem_index_close(bl_problem_index *index) {
    if (!index)
        return;
    pthread_mutex_unlock(&index->lock);
    if (!index->is_kept)
        destroy(index);
}

int64_t bl_problem_index_seq(const bl_problem_index *index) {
    return index->seq;
}

static void add_result(bl_indexed_files *found, bl_arena *arena, const record *each) {
    const bl_indexed_file **items = bl_arena_grow(arena, found->items, found->count, sizeof(bl_indexed_file *));
    if (items) {
        items[found->count++] = &each->file;
        found->items = items;
    }
}

static int by_path(const void *left, const void *right) {
    return strcmp((*(const bl_indexed_file *const *)left)->path, (*(const bl_indexed_file *const *)right)->path);
}

static bl_indexed_files sorted(bl_indexed_files found) {
    if (found.count)
        qsort(found.items, (size_t)found.count, sizeof(bl_indexed_file *), by_path);
    return found;
}

bl_indexed_files bl_problem_index_problems(const bl_problem_index *index, bl_arena *arena) {
    bl_indexed_files found = {0};
    const record *each;
    for (size_t cursor = 0; (each = bl_table_next(&index->problems, &cursor)) != NULL;)
        add_result(&found, arena, each);
    return sorted(found);
}

bl_indexed_files bl_problem_index_needing(const bl_problem_index *index, const char *key, bl_arena *arena) {
    bl_indexed_files found = {0};
    const dependents *group = key ? bl_table_get(&index->dependents, key) : NULL;
    for (const dependency *each = group ? LIST_FIRST(&group->dependencies) : NULL; each; each = LIST_NEXT(each, link))
        add_result(&found, arena, each->record);
    return sorted(found);
}

bl_indexed_files bl_problem_index_dependents(const bl_problem_index *index, const char *path, bl_arena *arena) {
    return bl_problem_index_needing(index, bl_path_key(arena, path), arena);
}

const bl_indexed_file *bl_problem_index_find(const bl_problem_index *index, const char *path) {
    const record *found = bl_table_get(&index->records, path);
    return found ? &found->file : NULL;
}

void bl_problem_indexes_clear(bl_project_context *projects) {
    for (bl_problem_index **place = &projects->indexes, *index;; place = &index->next) {
        pthread_mutex_lock(&projects->cache_lock);
        index = *place;
        pthread_mutex_unlock(&projects->cache_lock);
        if (!index)
            return;
        pthread_mutex_lock(&index->lock);
        empty(index);
        pthread_mutex_unlock(&index->lock);
    }
}

void bl_problem_indexes_free(bl_project_context *projects) {
    while (projects->indexes) {
        bl_problem_index *index = projects->indexes;
        projects->indexes = index->next;
        destroy(index);
    }
}
