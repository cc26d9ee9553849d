/* Making, listing and deleting branches. */
#include "routes/content/branches.h"
#include "base/number.h"
#include "routes/content/proposals.h"
#include "store/drafts.h"
#include "store/releases.h"
#include "support/clock.h"
#include "json/writer.h"

#include <string.h>

static bl_point head_of(const bl_project *branch) {
    return (bl_point){branch->id, branch->seq};
}

/** The nearest branch that it descends from and that is still there. */
static bool find_parent(bl_db *db, const bl_project *branch, bl_project *parent) {
    bl_points lineage = bl_db_lineage(db, head_of(branch));
    for (int i = 1; i < lineage.count; i++)
        if (bl_db_read_branch(db, lineage.items[i].project, parent))
            return true;
    return false;
}

/** Leaves the object open. */
static void start_branch(bl_request *request, bl_buffer *out, bl_db *db, const bl_project *branch,
                         const bl_commit_id *head, const char *parent) {
    bl_write_object(out, NULL);
    bl_write_text(out, "name", branch->branch);
    bl_write_integer(out, "seq", branch->seq);
    bl_write_text(out, "commit", head->text);
    bl_write_text(out, "from", parent);
    bl_write_text(out, "author", bl_db_branch_author(db, branch->id, &request->arena));
    bl_write_text(out, "created", bl_time_describe(branch->created).text);
}

static void start_stored_branch(bl_request *request, bl_buffer *out, const bl_project *branch) {
    bl_db *db = bl_request_db(request);
    bl_commit_id head = bl_db_commit_id(db, branch->id, branch->seq);
    bl_project parent;
    start_branch(request, out, db, branch, &head, find_parent(db, branch, &parent) ? parent.branch : NULL);
}

static bool list_branch(void *context, const bl_project *branch) {
    bl_page *page = context;
    if (!bl_page_admit(page, branch->branch))
        return false;
    start_stored_branch(page->request, page->out, branch);
    bl_write_object_end(page->out);
    return true;
}

void bl_list_branches(bl_request *request) {
    bl_db *db = bl_request_db(request);
    bl_page page;
    bl_project main;
    if (!bl_request_find_branch(request, db, BL_MAIN, &main) || !bl_page_start(request, &page, false))
        return;
    if (!*page.from)
        list_branch(&page, &main);
    bl_db_list_branches(db, &main, page.from, list_branch, &page);
    bl_page_end(&page);
    bl_write_object_end(page.out);
}

/** How many files `source` has changed in a way that `target` lacks. */
static int count_ahead(bl_request *request, bl_db *db, const bl_project *source, const bl_project *target) {
    return bl_compared_count_new(bl_branches_compare(db, &request->arena, head_of(source), head_of(target)));
}

void bl_get_branch(bl_request *request) {
    bl_db *db = bl_request_db(request);
    bl_project branch, main;
    if (!bl_request_find_branch(request, db, request->name, &branch) ||
        !bl_request_find_branch(request, db, BL_MAIN, &main))
        return;
    bl_buffer *out = bl_reply_json(request, 200);
    start_stored_branch(request, out, &branch);
    bl_write_integer(out, "ahead", count_ahead(request, db, &branch, &main));
    bl_write_integer(out, "behind", count_ahead(request, db, &main, &branch));
    bl_write_object_end(out);
}

bool bl_request_report_branch(bl_request *request, bl_db *db, const char *action, const bl_project *branch,
                              const char *other) {
    const char *relation = strcmp(action, "merged") == 0 ? "into" : "from";
    request->changed = "branches";
    bl_request_audit(request, db, bl_arena_print(&request->arena, "branch.%s", action), request->project_name,
                     "%s%s, at commit %lld.", branch->branch,
                     other ? bl_arena_print(&request->arena, " %s %s", relation, other) : "", (long long)branch->seq);
    bl_webhook_event event = {BL_EVENT_BRANCH, branch->main, request->identity.name};
    if (!bl_webhook_event_start(&event, db))
        return true;
    bl_write_object(&event.payload, "data");
    bl_write_text(&event.payload, "action", action);
    bl_write_text(&event.payload, "branch", branch->branch);
    bl_write_integer(&event.payload, "seq", branch->seq);
    bl_write_optional_text(&event.payload, relation, other);
    bl_write_object_end(&event.payload);
    return bl_webhook_event_queue(&event, db, request->server->webhooks) || bl_reply_no_memory(request);
}

typedef struct branch_form {
    const bl_json_value *source;
    const char *name;
    const bl_json_value *from_value;
    const char *from;
} branch_form;

static const bl_field branch_fields[] = {
    {"name", BL_TEXT, BL_AT(branch_form, name), .rules = BL_REQUIRED},
    {"from", BL_ANY, BL_AT(branch_form, from_value)},
};
static const bl_shape branch_shape = {"branch", BL_FIELDS(branch_form, branch_fields)};

/** A name is safe in an address as it is, and may have slashes like one of git's. */
static const char *name_fault(const char *name) {
    size_t size = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./");
    if (name[size] || size > BL_LONGEST_BRANCH || strchr("_-./", name[0]) || strchr("./", name[size - 1]) ||
        strstr(name, "//") || strstr(name, "/."))
        return "A branch's name has up to 100 of a-z, A-Z, 0-9, \"_\", \"-\", \".\" and \"/\". It starts with a letter "
               "or "
               "a digit, and no part of it is empty or starts with a dot.";
    if (!name[strspn(name, "0123456789")] || bl_text_equal_ignoring_case(name, "head"))
        return "A whole number and \"head\" already name commits. Choose a name such as \"rebalance\".";
    return NULL;
}

/** `from` is a branch; else a commit of the request's branch, a release or a channel. NULL is the request's branch. */
static bool find_start(bl_request *request, bl_db *db, const char *from, bl_project *parent, int64_t *seq) {
    if (from && bl_db_find_branch(db, &request->project, from, parent)) {
        *seq = parent->seq;
        return true;
    }
    if (!bl_request_find_branch(request, db, request->project.branch, parent))
        return false;
    *seq = parent->seq;
    if (!from || strcmp(from, "head") == 0)
        return true;
    if (bl_integer_parse(from, seq) && *seq >= 0 && *seq <= parent->seq)
        return true;
    bl_channel channel;
    bl_release release;
    bool is_channel = bl_db_find_channel(db, parent->main, from, &request->arena, &channel);
    if (!bl_db_find_release(db, parent->main, is_channel ? channel.release_name : from, &request->arena, &release))
        return bl_reply_problem(request, 404, "unknown-branch", "There is no branch, commit or release \"%.100s\".",
                                from);
    if (release.base)
        return bl_reply_problem(request, 409, "hotfix", "The hotfix \"%s\" is no one commit. Start from \"%s\".",
                                release.name, release.base);
    *seq = release.seq;
    return bl_request_find_branch(request, db, BL_MAIN, parent);
}

static bool add_branch(bl_request *request, bl_db *db, void *context) {
    const branch_form *form = context;
    bl_project parent, branch;
    int64_t seq = 0;
    if (!find_start(request, db, form->from, &parent, &seq))
        return false;
    bl_point from = {parent.id, seq};
    if (!bl_db_is_whole(db, from))
        return bl_reply_problem(request, 404, "pruned", "The history at commit %lld has been pruned.", (long long)seq);
    if (bl_db_lineage(db, from).count == BL_LONGEST_LINEAGE)
        return bl_reply_problem(request, 409, "limit",
                                "Branches of branches go at most %d deep. Merge \"%s\", and start from main.",
                                BL_LONGEST_LINEAGE - 1, parent.branch);
    if (bl_text_equal_ignoring_case(form->name, BL_MAIN) ||
        !bl_db_add_branch(db, from, form->name, request->identity.name, &branch))
        return bl_reply_problem(request, 409, "exists",
                                "There is a branch \"%s\" already, in this or another letter case.", form->name);
    bl_commit_id head = bl_db_commit_id(db, parent.id, seq);
    bl_buffer *out = bl_reply_json(request, 201);
    start_branch(request, out, db, &branch, &head, parent.branch);
    bl_write_object_end(out);
    return bl_request_report_branch(request, db, "created", &branch, parent.branch);
}

void bl_post_branch(bl_request *request) {
    bl_reader reader;
    branch_form form;
    if (!bl_body_read(request, &reader, &branch_shape, &form))
        return;
    form.from = bl_read_state_name(&reader, form.from_value);
    const char *fault = name_fault(form.name);
    if (fault)
        bl_fault(&reader, "unusable-name", bl_field_place(form.source, "name"), "%s", fault);
    if (bl_body_is_valid(request, &reader))
        bl_request_transact(request, add_branch, &form);
}

static bool count_draft(void *count, const bl_draft *draft) {
    *(int *)count += draft != NULL;
    return true;
}

/** Its work is safe once main, or the branch that it was made from, has it. */
static bool check_nothing_is_lost(bl_request *request, bl_db *db, const bl_project *branch) {
    bl_points lineage = bl_db_lineage(db, head_of(branch));
    int files = -1, drafts = 0;
    bl_project other;
    for (int i = 1; i < lineage.count && files; i++)
        if (bl_db_read_branch(db, lineage.items[i].project, &other))
            files = count_ahead(request, db, branch, &other);
    bl_db_list_drafts(db, branch->id, &(bl_draft){0}, count_draft, &drafts);
    return (!files && !drafts) ||
           bl_reply_problem(request, 409, "unmerged",
                            "\"%s\" has %s that main lacks. To delete it anyway, send ?force=true.", branch->branch,
                            files ? bl_counted(&request->arena, files, "changed file")
                                  : bl_counted(&request->arena, drafts, "draft"));
}

static bool remove_branch(bl_request *request, bl_db *db, void *context) {
    bl_project *branch = context;
    if (!bl_request_find_branch(request, db, request->name, branch))
        return false;
    if (branch->id == branch->main)
        return bl_reply_problem(request, 409, "wrong-branch", "Main can't be deleted.");
    if (!bl_request_asks_for(request, "force") && !check_nothing_is_lost(request, db, branch))
        return false;
    if (!bl_request_end_proposal(request, db, branch->id, 0))
        return false;
    bl_db_delete_branch(db, branch->id);
    request->reply.status = 204;
    return bl_request_report_branch(request, db, "deleted", branch, NULL);
}

void bl_delete_branch(bl_request *request) {
    bl_project branch;
    if (!bl_request_transact(request, remove_branch, &branch))
        return;
    bl_live_end_branch(request->server->live, &branch);
    bl_store_purge_branches(request->server->store);
}
