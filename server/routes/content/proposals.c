/* Opening, listing, editing and closing proposals. */
#include "routes/content/proposals.h"
#include "base/number.h"
#include "store/branches.h"
#include "support/clock.h"
#include "json/writer.h"

#include <string.h>

enum { LONGEST_TITLE = 200 };

bool bl_request_find_proposal(bl_request *request, bl_db *db, bl_proposal *proposal) {
    int64_t number;
    if (bl_integer_parse(request->name, &number) &&
        bl_db_find_proposal(db, request->project.main, number, &request->arena, proposal))
        return true;
    bl_reply_problem(request, 404, "unknown-proposal", "There is no proposal \"%.80s\".", request->name);
    return false;
}

static bool refuse_ended(bl_request *request, const bl_proposal *proposal) {
    return bl_reply_problem(request, 409, "not-open", "Proposal %lld was %s by %s.", (long long)proposal->number,
                            bl_proposal_states[proposal->state], proposal->ended_by);
}

bool bl_request_find_open_proposal(bl_request *request, bl_db *db, bl_proposal *proposal) {
    return bl_request_find_proposal(request, db, proposal) &&
           (proposal->state == BL_PROPOSAL_OPEN || refuse_ended(request, proposal));
}

typedef struct approval_list {
    bl_buffer *out;
    const char *head;
    bool wants_current;
} approval_list;

static void list_approval(void *context, const bl_approval *approval) {
    const approval_list *list = context;
    if (bl_text_equal(approval->head, list->head) != list->wants_current)
        return;
    bl_write_object(list->out, NULL);
    bl_write_text(list->out, "name", approval->name);
    bl_write_text(list->out, "time", bl_time_describe(approval->time).text);
    bl_write_text(list->out, "head", approval->head);
    bl_write_object_end(list->out);
}

static void write_approvals(bl_buffer *out, const char *key, bl_db *db, const bl_proposal *proposal, bool current) {
    bl_write_array(out, key);
    bl_db_list_approvals(db, proposal->id, list_approval, &(approval_list){out, proposal->head.text, current});
    bl_write_array_end(out);
}

static void write_proposal(bl_request *request, bl_buffer *out, bl_db *db, const bl_proposal *proposal) {
    bool is_open = proposal->state == BL_PROPOSAL_OPEN;
    bl_write_object(out, NULL);
    bl_write_integer(out, "id", proposal->number);
    bl_write_text(out, "branch", proposal->branch_name);
    bl_write_text(out, "title", proposal->title);
    bl_write_text(out, "description", proposal->description);
    bl_write_text(out, "author", proposal->author);
    bl_write_text(out, "created", bl_time_describe(proposal->created).text);
    bl_write_text(out, "state", bl_proposal_states[proposal->state]);
    bl_write_text(out, "head", proposal->head.text);
    write_approvals(out, "approvals", db, proposal, true);
    write_approvals(out, "withdrawn", db, proposal, false);
    bl_write_integer(out, "missingApprovals", is_open ? bl_count_missing_approvals(db, &request->arena, proposal) : 0);
    bl_write_integer(out, "commentCount", bl_db_count_comments(db, proposal->id));
    bl_write_optional_text(out, "endedBy", proposal->ended_by);
    bl_write_optional_text(out, "ended", is_open ? NULL : bl_time_describe(proposal->ended).text);
    if (proposal->merge_seq)
        bl_write_integer(out, "seq", proposal->merge_seq);
    bl_write_object_end(out);
}

void bl_reply_proposal(bl_request *request, bl_db *db, int status, const bl_proposal *proposal) {
    write_proposal(request, bl_reply_json(request, status), db, proposal);
}

static bool list_proposal(void *context, const bl_proposal *proposal) {
    bl_page *page = context;
    if (!bl_page_admit_number(page, proposal->number))
        return false;
    write_proposal(page->request, page->out, bl_request_db(page->request), proposal);
    return true;
}

void bl_list_proposals(bl_request *request) {
    const char *state = bl_request_query(request, "state");
    bl_page page;
    int64_t newest;
    bool is_known = !state;
    for (const char *const *name = bl_proposal_states; *name; name++)
        is_known |= bl_text_equal(*name, state);
    if (!is_known) {
        bl_reply_problem(request, 400, "bad-parameter", "\"state\" is open, merged or closed.");
        return;
    }
    if (!bl_page_start(request, &page, false) || !bl_page_from_number(&page, INT64_MAX, &newest))
        return;
    bl_db_list_proposals(bl_request_db(request), request->project.main, newest, state, list_proposal, &page);
    bl_page_end(&page);
    bl_write_object_end(page.out);
}

void bl_get_proposal(bl_request *request) {
    bl_proposal proposal;
    if (bl_request_find_proposal(request, bl_request_db(request), &proposal))
        bl_reply_proposal(request, bl_request_db(request), 200, &proposal);
}

bool bl_request_report_proposal(bl_request *request, bl_db *db, const char *action, const bl_proposal *proposal,
                                const char *comment) {
    request->changed = "proposals";
    bl_request_audit(request, db, bl_arena_print(&request->arena, "proposal.%s", action), request->project_name,
                     "%lld, %s at commit %s: %s", (long long)proposal->number, proposal->branch_name,
                     proposal->head.text, proposal->title);
    bl_webhook_event event = {BL_EVENT_PROPOSAL, request->project.main, request->identity.name};
    if (!bl_webhook_event_start(&event, db))
        return true;
    bl_buffer *out = &event.payload;
    bl_write_object(out, "data");
    bl_write_text(out, "action", action);
    bl_write_integer(out, "proposal", proposal->number);
    bl_write_text(out, "title", proposal->title);
    bl_write_text(out, "branch", proposal->branch_name);
    bl_write_text(out, "head", proposal->head.text);
    bl_write_optional_text(out, "comment", comment);
    if (proposal->merge_seq)
        bl_write_integer(out, "seq", proposal->merge_seq);
    bl_write_object_end(out);
    return bl_webhook_event_queue(&event, db, request->server->webhooks) || bl_reply_no_memory(request);
}

static bool change_state(bl_request *request, bl_db *db, bl_proposal *proposal, bl_proposal_state state) {
    bool is_open = state == BL_PROPOSAL_OPEN;
    proposal->state = state;
    proposal->ended_by = is_open ? NULL : request->identity.name;
    proposal->ended = is_open ? 0 : bl_now();
    bl_db_update_proposal(db, proposal);
    return bl_db_find_proposal(db, request->project.main, proposal->number, &request->arena, proposal) &&
           bl_request_report_proposal(request, db, is_open ? "reopened" : bl_proposal_states[state], proposal, NULL);
}

bool bl_request_end_proposal(bl_request *request, bl_db *db, int64_t branch, int64_t merge_seq) {
    bl_proposal proposal;
    if (!bl_db_find_open_proposal(db, branch, &request->arena, &proposal))
        return true;
    proposal.merge_seq = merge_seq;
    return change_state(request, db, &proposal, merge_seq ? BL_PROPOSAL_MERGED : BL_PROPOSAL_CLOSED);
}

typedef struct proposal_form {
    const bl_json_value *source;
    const char *branch, *title, *description;
    int state; /**< -1 leaves it as it is. */
} proposal_form;

static const char *const settable_states[] = {"open", "closed", NULL};

static const bl_field new_fields[] = {
    {"branch", BL_TEXT, BL_AT(proposal_form, branch), .rules = BL_REQUIRED},
    {"title", BL_TEXT, BL_AT(proposal_form, title), .rules = BL_REQUIRED},
    {"description", BL_TEXT, BL_AT(proposal_form, description), .fallback_text = ""},
};

static const bl_field change_fields[] = {
    {"title", BL_TEXT, BL_AT(proposal_form, title)},
    {"description", BL_TEXT, BL_AT(proposal_form, description)},
    {"state", BL_CHOICE, BL_AT(proposal_form, state), .choices = settable_states, .fallback = -1},
};

static bool read_form(bl_request *request, const bl_shape *shape, proposal_form *form) {
    bl_reader reader;
    if (!bl_body_read(request, &reader, shape, form))
        return false;
    const char *title = form->title;
    if (title && (!title[strspn(title, " \t")] || strlen(title) > LONGEST_TITLE || strpbrk(title, "\r\n")))
        bl_fault(&reader, "unusable-name", bl_field_place(form->source, "title"),
                 "A title is one line of at most %d bytes.", LONGEST_TITLE);
    return bl_body_is_valid(request, &reader);
}

static bool check_none_is_open(bl_request *request, bl_db *db, int64_t branch) {
    bl_proposal other;
    return !bl_db_find_open_proposal(db, branch, &request->arena, &other) ||
           bl_reply_problem(request, 409, "exists", "Proposal %lld is open for \"%s\", and takes in its new commits.",
                            (long long)other.number, other.branch_name);
}

static bool add_proposal(bl_request *request, bl_db *db, void *context) {
    const proposal_form *form = context;
    bl_project branch;
    if (!bl_request_find_branch(request, db, form->branch, &branch) || !check_none_is_open(request, db, branch.id))
        return false;
    if (branch.id == branch.main)
        return bl_reply_problem(request, 409, "wrong-branch", "A proposal merges another branch into main.");
    bl_proposal proposal = {
        0, 0, branch.id, branch.branch, form->title, form->description, request->identity.name, bl_now()};
    if (!bl_db_find_proposal(db, branch.main, bl_db_add_proposal(db, &proposal), &request->arena, &proposal))
        return false;
    bl_reply_proposal(request, db, 201, &proposal);
    return bl_request_report_proposal(request, db, "opened", &proposal, NULL);
}

void bl_post_proposal(bl_request *request) {
    proposal_form form;
    if (read_form(request, &(bl_shape){"proposal", BL_FIELDS(proposal_form, new_fields)}, &form))
        bl_request_transact(request, add_proposal, &form);
}

static bool check_may_reopen(bl_request *request, bl_db *db, const bl_proposal *proposal) {
    if (!bl_db_read_branch(db, proposal->branch, &(bl_project){0}))
        return bl_reply_problem(request, 404, "unknown-branch", "Its branch \"%s\" was deleted.",
                                proposal->branch_name);
    return check_none_is_open(request, db, proposal->branch);
}

static bool change_proposal(bl_request *request, bl_db *db, void *context) {
    const proposal_form *form = context;
    bl_proposal proposal;
    if (!bl_request_find_proposal(request, db, &proposal))
        return false;
    if (proposal.state == BL_PROPOSAL_MERGED)
        return refuse_ended(request, &proposal);
    if (form->title || form->description) {
        proposal.title = form->title ? form->title : proposal.title;
        proposal.description = form->description ? form->description : proposal.description;
        bl_db_update_proposal(db, &proposal);
        if (!bl_request_report_proposal(request, db, "edited", &proposal, NULL))
            return false;
    }
    if (form->state >= 0 && form->state != (int)proposal.state &&
        ((form->state == BL_PROPOSAL_OPEN && !check_may_reopen(request, db, &proposal)) ||
         !change_state(request, db, &proposal, (bl_proposal_state)form->state)))
        return false;
    bl_reply_proposal(request, db, 200, &proposal);
    return true;
}

void bl_patch_proposal(bl_request *request) {
    proposal_form form;
    if (read_form(request, &(bl_shape){"proposal", BL_FIELDS(proposal_form, change_fields)}, &form))
        bl_request_transact(request, change_proposal, &form);
}
