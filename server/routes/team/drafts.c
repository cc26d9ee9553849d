/* Edits that are put aside, outside history, and can be handed on. */
#include "store/drafts.h"
#include "base/number.h"
#include "data/documents/references.h"
#include "project/renames.h"
#include "routes/content/writes.h"
#include "routes/team/team.h"
#include "support/clock.h"
#include "json/writer.h"

#include <string.h>

static void write_draft(bl_buffer *out, const bl_draft *draft) {
    bl_write_object(out, NULL);
    bl_write_integer(out, "id", draft->id);
    bl_write_text(out, "path", draft->path);
    bl_write_integer(out, "baseRevision", draft->base);
    bl_write_text(out, "note", draft->note);
    bl_write_text(out, "author", draft->author);
    bl_write_text(out, "owner", draft->owner);
    bl_write_text(out, "time", bl_time_describe(draft->time).text);
    bl_write_optional_text(out, "text", draft->text);
    if (draft->side.text) {
        bl_write_object(out, "side");
        bl_write_integer(out, "baseRevision", draft->side.base);
        bl_write_text(out, "text", draft->side.text);
        bl_write_object_end(out);
    }
    bl_write_object_end(out);
}

static bool list_draft(void *context, const bl_draft *draft) {
    bl_page *page = context;
    if (!bl_page_admit_number(page, draft->id))
        return false;
    write_draft(page->out, draft);
    return true;
}

void bl_list_drafts(bl_request *request) {
    bl_page page;
    bl_draft filter = {.path = bl_request_query(request, "path"), .owner = bl_request_query(request, "owner")};
    if (!bl_page_start(request, &page, false) || !bl_page_from_number(&page, 0, &filter.id))
        return;
    bl_db_list_drafts(bl_request_db(request), request->project.id, &filter, list_draft, &page);
    bl_page_end(&page);
    bl_write_object_end(page.out);
}

static bool find_draft(bl_request *request, bl_db *db, bl_draft *draft) {
    int64_t id;
    if (bl_integer_parse(request->name, &id) && bl_db_find_draft(db, request->project.id, id, &request->arena, draft))
        return true;
    bl_reply_problem(request, 404, "unknown-draft", "There is no draft \"%.80s\".", request->name);
    return false;
}

static bool find_own_draft(bl_request *request, bl_db *db, bl_draft *draft) {
    return find_draft(request, db, draft) &&
           (request->identity.role == BL_ROLE_ADMIN ||
            bl_owner_id_equal(draft->owner_id, bl_identity_owner(&request->identity)) ||
            bl_reply_problem(request, 403, "wrong-owner", "This draft is with %s. Ask them to hand it over.",
                             draft->owner));
}

void bl_get_draft(bl_request *request) {
    bl_draft draft;
    if (find_draft(request, bl_request_db(request), &draft))
        write_draft(bl_reply_json(request, 200), &draft);
}

typedef struct side_form {
    const bl_json_value *source;
    const char *text;
    int base;
} side_form;

static const bl_field side_fields[] = {
    {"text", BL_TEXT, BL_AT(side_form, text), .fallback_text = ""},
    {"baseRevision", BL_INTEGER, BL_AT(side_form, base), .rules = BL_REQUIRED | BL_NOT_NEGATIVE},
};
static const bl_shape side_shape = {"side file", BL_FIELDS(side_form, side_fields)};

typedef struct draft_form {
    const bl_json_value *source;
    const char *text, *note, *owner;
    int base;
    side_form side;
    const char *path; /**< Only of a new one. */
    bl_reader *reader;
} draft_form;

static const bl_field draft_fields[] = {
    {"text", BL_TEXT, BL_AT(draft_form, text)},
    {"note", BL_TEXT, BL_AT(draft_form, note)},
    {"owner", BL_TEXT, BL_AT(draft_form, owner)},
    {"baseRevision", BL_INTEGER, BL_AT(draft_form, base), .rules = BL_NOT_NEGATIVE, .fallback = -1},
    {"side", BL_OBJECT, BL_AT(draft_form, side), .shape = &side_shape},
    {"path", BL_TEXT, BL_AT(draft_form, path), .rules = BL_REQUIRED},
};
static const bl_shape new_shape = {"draft", BL_FIELDS(draft_form, draft_fields)};
static const bl_shape change_shape = {"change of a draft", sizeof(draft_form), draft_fields,
                                      BL_COUNT(draft_fields) - 1};

typedef struct token_search {
    const char *name;
    int64_t project;
    int64_t found;
    int count;
} token_search;

static bool consider_token(void *context, const bl_token *token) {
    token_search *search = context;
    if (!token->person && token->role <= BL_ROLE_EDITOR && (!token->project || token->project == search->project) &&
        (!token->expires || token->expires > bl_now()) && strcmp(token->name, search->name) == 0) {
        search->found = token->id;
        search->count++;
    }
    return true;
}

/** A name means the caller, or else a member of the project, or else the one token of that name that may write there.
 */
static void hand_over(bl_request *request, bl_db *db, const draft_form *form, bl_draft *draft) {
    bl_person person;
    bool is_inherited;
    draft->owner = form->owner;
    if (strcmp(form->owner, request->identity.name) == 0) {
        draft->owner_id = bl_identity_owner(&request->identity);
    } else if (bl_db_find_person(db, form->owner, &person) &&
               bl_person_role_in(db, person.id, request->project.id, &is_inherited) != BL_ROLE_NONE) {
        draft->owner = bl_arena_print(&request->arena, "%s", person.name);
        draft->owner_id = bl_owner_id_of(person.id, 0);
    } else {
        token_search search = {form->owner, request->project.main};
        bl_db_list_tokens(db, 0, 0, consider_token, &search);
        draft->owner_id = bl_owner_id_of(0, search.found);
        if (search.count > 1 || (!search.count && strcmp(form->owner, "admin") != 0))
            bl_fault(form->reader, "unknown-person", bl_field_place(form->source, "owner"),
                     search.count ? "Several tokens have the name \"%.200s\". Hand the draft to a person."
                                  : "Nobody in this project has the name \"%.200s\".",
                     form->owner);
    }
}

static void check_base(bl_request *request, bl_db *db, bl_reader *reader, const bl_json_value *source, const char *path,
                       int64_t base) {
    if (!bl_base_find(db, request->project.id, path, base, &request->arena, &(bl_stored_file){0}))
        bl_fault(reader, "unknown-revision", bl_field_place(source, "baseRevision"), "\"%s\" has no revision %lld.",
                 path, (long long)base);
}

static void take_side_file(bl_request *request, bl_db *db, const draft_form *form, bl_draft *draft) {
    if (!bl_path_may_have_side_file(draft->path)) {
        bl_fault(form->reader, "conflicting-keys", form->side.source, "\"%s\" can't have a side file.", draft->path);
        return;
    }
    draft->side.path = bl_side_path(&request->arena, draft->path);
    draft->side.text = form->side.text;
    draft->side.base = form->side.base;
    check_base(request, db, form->reader, form->side.source, draft->side.path, draft->side.base);
}

static bool keep_draft(bl_request *request, bl_db *db, void *context) {
    const draft_form *form = context;
    bl_draft draft = {.path = form->path,
                      .note = "",
                      .author = request->identity.name,
                      .owner = request->identity.name,
                      .owner_id = bl_identity_owner(&request->identity)};
    if (!form->path && !find_own_draft(request, db, &draft))
        return false;
    draft.text = form->text ? form->text : draft.text;
    draft.note = form->note ? form->note : draft.note;
    if (form->owner)
        hand_over(request, db, form, &draft);
    draft.base = form->base >= 0 ? form->base : draft.base;
    draft.time = bl_now();
    check_base(request, db, form->reader, form->source, draft.path, draft.base);
    if (bl_json_given(form->source, "side"))
        take_side_file(request, db, form, &draft);
    if (!bl_body_is_valid(request, form->reader))
        return false;
    bl_db_put_draft(db, request->project.id, &draft);
    write_draft(bl_reply_json(request, form->path ? 201 : 200), &draft);
    return true;
}

static void put_draft(bl_request *request, const bl_shape *shape) {
    bl_reader reader;
    draft_form form = {0};
    if (!bl_body_read(request, &reader, shape, &form) || (form.path && !bl_request_check_path(request, form.path)))
        return;
    if (form.path && (!form.text || form.base < 0))
        bl_fault(&reader, "missing", form.source, "A draft needs \"text\" and \"baseRevision\".");
    form.reader = &reader;
    if (bl_body_is_valid(request, &reader))
        bl_request_transact(request, keep_draft, &form);
}

void bl_post_draft(bl_request *request) {
    put_draft(request, &new_shape);
}

void bl_patch_draft(bl_request *request) {
    put_draft(request, &change_shape);
}

static bool drop_draft(bl_request *request, bl_db *db, void *context) {
    (void)context;
    bl_draft draft;
    if (!find_own_draft(request, db, &draft))
        return false;
    bl_db_remove_draft(db, request->project.id, draft.id);
    bl_reply_json(request, 204);
    return true;
}

void bl_delete_draft(bl_request *request) {
    bl_request_transact(request, drop_draft, NULL);
}

typedef struct committed_draft {
    bl_request *request;
    bl_draft draft;
} committed_draft;

/** A draft that was edited during the commit is kept, so that those edits are not lost. */
static bool drop_committed(bl_db *db, void *context) {
    const committed_draft *c = context;
    bl_draft now;
    if (bl_db_find_draft(db, c->request->project.id, c->draft.id, &c->request->arena, &now) &&
        strcmp(now.text, c->draft.text) == 0 && (!now.side.text || bl_text_equal(now.side.text, c->draft.side.text)))
        bl_db_remove_draft(db, c->request->project.id, now.id);
    return true;
}

void bl_commit_draft(bl_request *request) {
    committed_draft c = {request};
    const bl_draft *draft = &c.draft;
    if (!find_own_draft(request, bl_request_db(request), &c.draft))
        return;
    const char *message = bl_request_query(request, "message");
    if (!message)
        message = *draft->note && strlen(draft->note) <= 1000
                      ? draft->note
                      : bl_arena_print(&request->arena, "Change %s", draft->path);
    bl_change changes[2] = {
        {draft->path, .content = bl_content_of(draft->text, strlen(draft->text)), .if_revision = draft->base}};
    bl_commit_request commit = {.message = message, .changes = changes, .change_count = 1, .merges = true};
    if (draft->side.text)
        changes[commit.change_count++] =
            (bl_change){draft->side.path, .deletes = !*draft->side.text,
                        .content = bl_content_of(draft->side.text, strlen(draft->side.text)),
                        .if_revision = draft->side.base, .may_be_gone = true};
    bl_commit_outcome outcome = bl_request_commit(request, &commit);
    if (outcome != BL_COMMITTED) {
        bl_reply_refused_commit(request, &commit, outcome);
        return;
    }
    /* Should this fail, the draft stays, and committing it again changes nothing. */
    bl_store_write(request->server->store, drop_committed, &c, NULL);
    bl_reply_committed(request, &commit);
}
