#include "project/problem_index.h"

#include "base/hash.h"
#include "data/documents/examine.h"
#include "data/documents/index.h"
#include "project/checks.h"
#include "project/saved_index.h"
#include "store/branches.h"
#include "store/releases.h"
#include "support/meter.h"
#include "json/writer.h"

#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

/* A project's branches share a few indexes. Moving one to another branch examines only what differs between the two. */
enum { INDEXES_FOR_BRANCHES = 4 };

/* An index is saved once it has examined this many files and references, and more in a project of many files. */
enum { WORK_WORTH_SAVING = 1000 };

typedef enum purpose { FOR_HEAD, FOR_RELEASES, FOR_OTHER_STATES } purpose;

/** A file of the state that the index describes. Comparing these with a list moves it to any other state. */
typedef struct seen_file {
    uint64_t mark;    /**< Differs when the file does. */
    uint64_t listing; /**< The last of the index's listings that had it. */
    char path[];
} seen_file;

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
    purpose purpose;
    uint64_t last_use;

    int64_t project; /**< The branch that it describes. */
    int64_t seq;     /**< -1 while it is empty. */
    char *release;   /**< The name of the release that it describes, or NULL. */
    uint64_t listings;
    size_t unsaved_work;
    bool has_failed;
    pthread_mutex_t lock;
    bl_table records, problems, seen; /**< By path. */
    bl_table dependents;              /**< By key. */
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
    bl_table *owners[] = {&index->records, &index->dependents, &index->seen};
    for (int i = 0; i < BL_COUNT(owners); i++) {
        void *item;
        for (size_t cursor = 0; (item = bl_table_next(owners[i], &cursor)) != NULL;)
            free(item);
        bl_table_free(owners[i]);
    }
    bl_table_free(&index->problems);
    index->records = index->problems = index->dependents = index->seen = (bl_table){0};
    free(index->release);
    index->release = NULL;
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

/* A record is made from a run of texts, and saved as the same. */

static void add_number(bl_buffer *out, uint64_t number) {
    bl_buffer_append(out, &number, sizeof number);
}

static uint64_t next_number(const char **cursor) {
    uint64_t number;
    memcpy(&number, *cursor, sizeof number);
    *cursor += sizeof number;
    return number;
}

/** The uses' pointers and targets come next, and then the keys. */
static void write_head(bl_buffer *out, const bl_indexed_file *file, const char *name, int key_count) {
    add_number(out, (uint64_t)file->use_count);
    add_number(out, (uint64_t)key_count);
    add_number(out, file->stops_release);
    add_text(out, file->kind ? file->kind : "");
    add_text(out, file->path);
    add_text(out, name);
    add_text(out, file->diagnostics ? file->diagnostics : "");
}

static void write_examined(bl_buffer *out, const char *path, bl_examined file) {
    bl_document *document = file.document;
    bl_buffer diagnostics = {0};
    if (file.json->diagnostic_count) {
        bl_buffer_add_byte(&diagnostics, '[');
        bl_diagnostics_write(&diagnostics, file.json, path);
        bl_write_array_end(&diagnostics);
    }
    bl_indexed_file head = {path, bl_kind_name(file.json == &document->json ? document->kind : NULL),
                            bl_buffer_text(&diagnostics)};
    for (int i = 0; i < file.json->diagnostic_count; i++)
        head.stops_release |= bl_diagnostic_stops_release(&file.json->diagnostics[i]);
    for (int i = 0; i < document->reference_count; i++)
        head.use_count += bl_examined_uses(file, &document->references[i]);
    write_head(out, &head, bl_document_name(document), document->files.needs.count);
    for (int i = 0; i < document->reference_count; i++) {
        if (!bl_examined_uses(file, &document->references[i]))
            continue;
        add_text(out, bl_json_pointer(&document->arena, document->references[i].value));
        add_text(out, document->references[i].target);
    }
    for (int i = 0; i < document->files.needs.count; i++)
        add_text(out, document->files.needs.items[i].key);
    out->failed |= document->arena.failed || diagnostics.failed;
    bl_buffer_free(&diagnostics);
}

static void write_record(bl_buffer *out, const record *each) {
    write_head(out, &each->file, each->name, each->dependency_count);
    for (int i = 0; i < each->file.use_count; i++) {
        add_text(out, each->file.uses[i].pointer);
        add_text(out, each->file.uses[i].target);
    }
    for (int i = 0; i < each->dependency_count; i++)
        add_text(out, each->dependencies[i].group->key);
}

/** Adds the record that was written at `*cursor`, and moves past it. */
static bool remember(bl_problem_index *index, const char **cursor) {
    size_t use_count = next_number(cursor), key_count = next_number(cursor);
    bool stops_release = next_number(cursor);
    const char *texts = *cursor;
    for (size_t i = 0; i < 4 + use_count * 2; i++)
        next_text(cursor);
    size_t size = (size_t)(*cursor - texts);
    record *made = malloc(sizeof *made + key_count * sizeof(dependency) + use_count * sizeof(bl_use) + size);
    if (!made)
        return false;
    bl_use *uses = (bl_use *)(made->dependencies + key_count);
    texts = memcpy(uses + use_count, texts, size);
    const char *kind = next_text(&texts), *path = next_text(&texts), *name = next_text(&texts),
               *diagnostics = next_text(&texts);
    *made = (record){
        {path, *kind ? kind : NULL, *diagnostics ? diagnostics : NULL, uses, (int)use_count, stops_release}, name};
    for (size_t i = 0; i < use_count; i++) {
        uses[i].pointer = next_text(&texts);
        uses[i].target = next_text(&texts);
    }
    if (!bl_table_put(&index->records, path, made)) {
        free(made);
        return false;
    }
    for (size_t i = 0; i < key_count; i++)
        if (!add_dependency(index, made, next_text(cursor)))
            return false;
    return !made->file.diagnostics || bl_table_put(&index->problems, path, made);
}

static void see(bl_problem_index *index, const char *path, uint64_t mark) {
    seen_file *file = bl_table_get(&index->seen, path);
    if (!file) {
        size_t size = strlen(path) + 1;
        file = malloc(sizeof *file + size);
        if (!file || !bl_table_put(&index->seen, memcpy(file->path, path, size), file)) {
            free(file);
            index->has_failed = true;
            return;
        }
    }
    file->mark = mark;
    file->listing = index->listings;
} // NOLINT(clang-analyzer-unix.Malloc): the table owns it.

static void save(bl_problem_index *index, const bl_project_context *projects, int64_t main) {
    bl_buffer out = {0};
    add_number(&out, index->seen.count);
    const seen_file *file;
    for (size_t cursor = 0; (file = bl_table_next(&index->seen, &cursor)) != NULL;) {
        add_number(&out, file->mark);
        add_text(&out, file->path);
    }
    const record *each;
    for (size_t cursor = 0; (each = bl_table_next(&index->records, &cursor)) != NULL;)
        write_record(&out, each);
    bl_saved_index_write(projects, main, &out);
    bl_buffer_free(&out);
    index->unsaved_work = 0;
}

/** It gives exactly what this build saved, or nothing. That may be of any state of the project. */
static void load(bl_problem_index *index, const bl_project_context *projects, int64_t main) {
    bl_buffer saved = {0};
    if (bl_saved_index_read(projects, main, &saved)) {
        const char *cursor = saved.bytes;
        for (uint64_t count = next_number(&cursor); count > 0; count--) {
            uint64_t mark = next_number(&cursor);
            see(index, next_text(&cursor), mark);
        }
        while (!index->has_failed && cursor < saved.bytes + saved.size)
            index->has_failed = !remember(index, &cursor);
    }
    bl_buffer_free(&saved);
}

static uint64_t mark_of(const bl_stored_file *file) {
    const char *texts[] = {file->content.digest.hex, file->kind ? file->kind : "", file->name ? file->name : ""};
    uint64_t mark = file->is_invalid;
    for (int i = 0; i < BL_COUNT(texts); i++)
        mark = bl_hash_bytes(mark, texts[i], strlen(texts[i]) + 1);
    return mark;
}

/** The paths that have to be examined. */
typedef struct backlog {
    bl_problem_index *index;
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

/** For a file that is gone, `file` has only its path. */
static void add_affected(backlog *todo, const bl_stored_file *file) {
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
    if (file->content.blob)
        see(todo->index, file->path, mark_of(file));
    else
        free(bl_table_remove(&todo->index->seen, file->path));
}

static bool add_if_changed(void *context, const bl_stored_file *file) {
    backlog *todo = context;
    seen_file *seen = bl_table_get(&todo->index->seen, file->path);
    if (seen && seen->mark == mark_of(file))
        seen->listing = todo->index->listings;
    else
        add_affected(todo, file);
    return true;
}

static void add_differences(backlog *todo) {
    bl_problem_index *index = todo->index;
    index->listings++;
    bl_db_list_files(todo->view->db, todo->view->at, &(bl_file_filter){0}, add_if_changed, todo);
    bl_table gone = {todo->paths.arena};
    const seen_file *file;
    for (size_t cursor = 0; (file = bl_table_next(&index->seen, &cursor)) != NULL;) {
        const char *path = file->listing == index->listings ? NULL : bl_arena_print(gone.arena, "%s", file->path);
        if (path)
            bl_table_put(&gone, path, path);
    }
    const char *path;
    for (size_t cursor = 0; (path = bl_table_next(&gone, &cursor)) != NULL;)
        add_affected(todo, &(bl_stored_file){path});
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
    bl_examined file = bl_path_is_examined(path) ? bl_view_check(view, path) : (bl_examined){0};
    bl_arena scratch = {0};
    bl_stored_file stored;
    if (!(file.document && file.document->kind) && bl_db_find_file(view->db, view->at, path, &scratch, &stored) &&
        stored.is_invalid)
        file = explain_flag(view, &stored, file);
    bl_arena_free(&scratch);
    if (file.document) {
        bl_buffer texts = {0};
        write_examined(&texts, path, file);
        index->has_failed |=
            file.document->files.is_incomplete || texts.failed || !remember(index, &(const char *){texts.bytes});
        index->unsaved_work += 1 + (size_t)file.document->reference_count;
        bl_buffer_free(&texts);
    }
    bl_document_destroy(file.document);
}

static void add_diverged(void *context, const char *path) {
    backlog *todo = context;
    bl_arena scratch = {0};
    bl_stored_file file;
    bool is_there = bl_db_find_file(todo->view->db, todo->view->at, path, &scratch, &file);
    /* Between releases, a file may have changed and changed back. */
    if (is_there && todo->view->at.release)
        add_if_changed(todo, &file);
    else
        add_affected(todo, is_there ? &file : &(bl_stored_file){path});
    todo->paths.arena->failed |= scratch.failed;
    bl_arena_free(&scratch);
}

/** False when the index must compare whole lists to get to that state. */
static bool add_known_changes(backlog *todo) {
    const bl_problem_index *index = todo->index;
    bl_db *db = todo->view->db;
    bl_project_state at = todo->view->at;
    bl_release release;
    if (at.release)
        return index->release && bl_db_find_release(db, at.project, index->release, todo->paths.arena, &release) &&
               bl_db_list_release_changes(db, at.project, release.id, at.release, (int64_t)index->seen.count,
                                          add_diverged, todo);
    /* The branch that it describes may be deleted, or be further than this read can see. */
    if (!at.is_head || index->seq < 0 ||
        (index->project != at.project && bl_db_project_seq(db, index->project) < index->seq))
        return false;
    bl_db_list_diverged(db, (bl_point){index->project, index->seq}, (bl_point){at.project, at.seq}, add_diverged, todo);
    return true;
}

static void catch_up(bl_problem_index *index, bl_project_context *projects, bl_db *db, bl_project_state at) {
    bl_arena arena = {0};
    bl_view view;
    bl_view_start(&view, projects, db, at, &arena);
    backlog todo = {index, {&arena}, &view};
    int64_t main = bl_db_main_of(db, at.project);
    if (index->seq < 0)
        load(index, projects, main);
    if (!add_known_changes(&todo))
        add_differences(&todo);
    index->project = at.project;
    const char *path;
    for (size_t cursor = 0; !index->has_failed && (path = bl_table_next(&todo.paths, &cursor)) != NULL;) {
        examine(index, &view, path);
        atomic_fetch_add(&projects->examined, 1);
        index->has_failed |= !at.is_head && atomic_load(projects->is_stopping);
    }
    index->has_failed |= arena.failed || bl_db_has_failed(db);
    index->seq = at.seq;
    free(index->release);
    index->release = at.release && at.release_name ? bl_allocate(NULL, strlen(at.release_name) + 1, 1) : NULL;
    if (index->release)
        memcpy(index->release, at.release_name, strlen(at.release_name) + 1);
    bool is_near_head = at.is_head ? at.project == main : at.release != 0;
    if (!index->has_failed && is_near_head && index->unsaved_work >= WORK_WORTH_SAVING + index->seen.count / 4)
        save(index, projects, main);
    bl_arena_free(&arena);
}

static bl_problem_index *create(int64_t project, purpose wanted_for) {
    bl_problem_index *index = calloc(1, sizeof *index);
    if (index) {
        *index = (bl_problem_index){.project = project, .seq = -1, .purpose = wanted_for};
        pthread_mutex_init(&index->lock, NULL);
    }
    return index;
}

static void destroy(bl_problem_index *index) {
    empty(index);
    pthread_mutex_destroy(&index->lock);
    free(index);
}

/**
 * Main keeps one for each purpose. A branch's head that has none gets a new one, or else the one that has been idle
 * longest.
 */
static bl_problem_index *find_kept(bl_project_context *projects, int64_t main, int64_t project, purpose wanted_for) {
    pthread_mutex_lock(&projects->cache_lock);
    bl_problem_index **place = &projects->indexes, *idlest = NULL;
    int count = 0;
    for (; *place && ((*place)->wanted != project || (*place)->purpose != wanted_for); place = &(*place)->next) {
        if ((*place)->main != main || (*place)->wanted == main)
            continue;
        count++;
        idlest = idlest && idlest->last_use < (*place)->last_use ? idlest : *place;
    }
    if (!*place && (project == main || count < INDEXES_FOR_BRANCHES))
        idlest = *place = create(project, wanted_for);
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
    int64_t main = bl_db_main_of(db, at.project);
    bl_problem_index *index = at.is_head
                                  ? find_kept(projects, main, at.project, FOR_HEAD)
                                  : find_kept(projects, main, main, at.release ? FOR_RELEASES : FOR_OTHER_STATES);
    if (!index)
        return NULL;
    if (at.is_head)
        at.seq = bl_db_project_seq(db, at.project);
    bl_meter_lock(&index->lock);
    /* A release never changes, and its name is never used again. */
    bool is_there = at.is_head ? index->project == at.project && index->seq >= at.seq
                               : index->release && bl_text_equal(index->release, at.release_name);
    if (!is_there)
        catch_up(index, projects, db, at);
    if (!index->has_failed)
        return index;
    empty(index);
    bl_problem_index_close(index);
    return NULL;
}

void bl_problem_index_close(bl_problem_index *index) {
    if (index)
        pthread_mutex_unlock(&index->lock);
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
            break;
        pthread_mutex_lock(&index->lock);
        empty(index);
        pthread_mutex_unlock(&index->lock);
    }
    bl_saved_indexes_remove(projects);
}

void bl_problem_indexes_free(bl_project_context *projects) {
    while (projects->indexes) {
        bl_problem_index *index = projects->indexes;
        projects->indexes = index->next;
        destroy(index);
    }
}
