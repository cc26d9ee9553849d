/* Comments on a proposal, and its approvals. */
#include "routes/content/proposals.h"
#include "store/protection.h"
#include "support/clock.h"
#include "json/writer.h"

enum { MOST_COMMENTS = 1000 };

static void write_comment(bl_buffer *out, const bl_comment *comment) {
    bl_write_object(out, NULL);
    bl_write_integer(out, "id", comment->id);
    bl_write_text(out, "author", comment->author);
    bl_write_text(out, "time", bl_time_describe(comment->time).text);
    bl_write_text(out, "text", comment->text);
    bl_write_object_end(out);
}

static bool list_comment(void *context, const bl_comment *comment) {
    bl_page *page = context;
    if (!bl_page_admit_number(page, comment->id))
        return false;
    write_comment(page->out, comment);
    return true;
}

void bl_list_comments(bl_request *request) {
    bl_proposal proposal;
    bl_page page;
    int64_t from;
    if (!bl_request_find_proposal(request, bl_request_db(request), &proposal) ||
        !bl_page_start(request, &page, false) || !bl_page_from_number(&page, 0, &from))
        return;
    bl_db_list_comments(bl_request_db(request), proposal.id, from, list_comment, &page);
    bl_page_end(&page);
    bl_write_object_end(page.out);
}

typedef struct review_form {
    const bl_json_value *source;
    const char *text, *head;
} review_form;

static bool add_comment(bl_request *request, bl_db *db, void *context) {
    bl_comment comment = {0, request->identity.name, bl_now(), ((const review_form *)context)->text};
    bl_proposal proposal;
    if (!bl_request_find_proposal(request, db, &proposal))
        return false;
    if (bl_db_count_comments(db, proposal.id) >= MOST_COMMENTS)
        return bl_reply_problem(request, 409, "limit", "A proposal has at most %d comments.", MOST_COMMENTS);
    bl_db_add_comment(db, proposal.id, &comment);
    write_comment(bl_reply_json(request, 201), &comment);
    return bl_request_report_proposal(request, db, "commented", &proposal, comment.text);
}

void bl_post_comment(bl_request *request) {
    static const bl_field fields[] = {{"text", BL_TEXT, BL_AT(review_form, text), .rules = BL_REQUIRED}};
    bl_reader reader;
    review_form form;
    if (bl_body_read(request, &reader, &(bl_shape){"comment", BL_FIELDS(review_form, fields)}, &form))
        bl_request_transact(request, add_comment, &form);
}

/* Approvals. */

static void add_name(void *context, const char *name) {
    bl_table *names = context;
    const char *kept = bl_arena_print(names->arena, "%s", name);
    bl_table_claim(names, kept, kept);
}

static bl_table find_contributors(bl_db *db, bl_arena *arena, const bl_proposal *proposal) {
    bl_table names = {arena};
    bl_db_list_contributors(db, proposal, add_name, &names);
    return names;
}

typedef struct tally {
    const char *head;
    bl_table contributors;
    int count;
    bool has_contributor;
} tally;

static void count_approval(void *context, const bl_approval *approval) {
    tally *t = context;
    if (!bl_text_equal(approval->head, t->head))
        return;
    t->count++;
    t->has_contributor |= bl_table_get(&t->contributors, approval->name) != NULL;
}

/* Each contributor's work needs the approvals of others. So one who has approved has one less than the rest, and two
 * who share a branch can still approve each other's work. */
int bl_count_missing_approvals(bl_db *db, bl_arena *arena, const bl_proposal *proposal) {
    int required = bl_db_protection(db, proposal->branch).approvals;
    if (!required)
        return 0;
    tally t = {proposal->head.text, find_contributors(db, arena, proposal)};
    bl_db_list_approvals(db, proposal->id, count_approval, &t);
    int missing = required - (t.count - t.has_contributor);
    return arena->failed ? required : missing > 0 ? missing : 0;
}

static bool approve(bl_request *request, bl_db *db, void *context) {
    bl_approval approval = {request->identity.name, bl_now(), ((const review_form *)context)->head};
    bl_proposal proposal;
    if (!bl_request_find_open_proposal(request, db, &proposal))
        return false;
    if (!bl_text_equal(approval.head, proposal.head.text))
        return bl_reply_problem(request, 412, "branch-moved", "\"%s\" is now at commit %s. Look at it again.",
                                proposal.branch_name, proposal.head.text);
    bl_table contributors = find_contributors(db, &request->arena, &proposal);
    if (contributors.count == 1 && bl_table_get(&contributors, approval.name))
        return bl_reply_problem(request, 409, "own-work",
                                "This is all your own work, so somebody else must approve it.");
    bl_db_put_approval(db, proposal.id, bl_identity_owner(&request->identity), &approval);
    bl_reply_proposal(request, db, 200, &proposal);
    return bl_request_report_proposal(request, db, "approved", &proposal, NULL);
}

void bl_put_approval(bl_request *request) {
    static const bl_field fields[] = {{"head", BL_TEXT, BL_AT(review_form, head), .rules = BL_REQUIRED}};
    bl_reader reader;
    review_form form;
    if (bl_body_read(request, &reader, &(bl_shape){"approval", BL_FIELDS(review_form, fields)}, &form))
        bl_request_transact(request, approve, &form);
}

static bool withdraw(bl_request *request, bl_db *db, void *context) {
    (void)context;
    bl_proposal proposal;
    if (!bl_request_find_open_proposal(request, db, &proposal))
        return false;
    bool had_approved = bl_db_remove_approval(db, proposal.id, bl_identity_owner(&request->identity));
    bl_reply_proposal(request, db, 200, &proposal);
    return !had_approved || bl_request_report_proposal(request, db, "unapproved", &proposal, NULL);
}

void bl_delete_approval(bl_request *request) {
    bl_request_transact(request, withdraw, NULL);
}
