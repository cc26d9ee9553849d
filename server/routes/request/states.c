/* Which state of a project a request means: a commit, a release or a channel. */
#include "base/number.h"
#include "routes/request/request.h"
#include "store/team.h"

#include <string.h>

bool bl_request_check_unpruned(bl_request *request, bl_db *db, int64_t seq) {
    int64_t oldest = bl_db_project_oldest(db, request->project.id);
    return seq >= oldest ||
           bl_reply_problem(request, 404, "pruned", "History before commit %lld has been pruned.", (long long)oldest);
}

static bool find_moment(bl_request *request, const char *name, bl_moment *moment) {
    bl_db *db = bl_request_db(request);
    int64_t project = request->project.id, head = bl_db_project_seq(db, project);
    *moment = (bl_moment){project, head, true};
    if (!name || strcmp(name, "head") == 0)
        return true;
    if (bl_integer_parse(name, &moment->seq) && moment->seq >= 0 && moment->seq <= head) {
        moment->is_head = moment->seq == head;
        return moment->is_head || bl_request_check_unpruned(request, db, moment->seq);
    }
    bl_channel channel;
    bl_release release;
    if (bl_db_find_channel(db, project, name, &request->arena, &channel))
        release = (bl_release){channel.release, channel.release_name, channel.seq};
    else if (!bl_db_find_release(db, project, name, &request->arena, &release))
        return bl_reply_problem(
            request, 404, "unknown-moment",
            "There is no commit, release or channel \"%.80s\". The commits are \"head\" and 0 to %lld.", name,
            (long long)head);
    *moment = bl_moment_of_release(project, &release);
    return true;
}

/** A game may call its channel by any name that it has just now, and is given the channel whichever it uses. */
static bool find_own_channel(bl_request *request, const char *name, bl_moment *moment) {
    const char *channel = request->identity.channel[0] ? request->identity.channel : "head";
    int64_t seq;
    if (!find_moment(request, channel, moment))
        return false;
    if (moment->release && bl_text_equal_ignoring_case(moment->release_name, channel))
        return bl_reply_problem(request, 404, "unknown-moment", "There is no channel \"%s\".", channel);
    moment->hides_drafts = true;
    return !name || bl_text_equal_ignoring_case(name, channel) ||
           (bl_integer_parse(name, &seq) && seq == moment->seq) ||
           (moment->release && bl_text_equal_ignoring_case(name, moment->release_name)) ||
           bl_reply_problem(request, 403, "wrong-channel",
                            "A game's token reads only its channel, \"%s\", which is at %lld.", channel,
                            (long long)moment->seq);
}

bool bl_request_find_moment(bl_request *request, const char *name, bl_moment *moment) {
    return (request->identity.role == BL_ROLE_GAME ? find_own_channel : find_moment)(request, name, moment);
}

bool bl_request_moment(bl_request *request, bl_moment *moment) {
    const char *at = bl_request_query(request, "at");
    const char *channel = request->identity.role == BL_ROLE_GAME ? NULL : bl_request_query(request, "channel");
    if (!bl_request_find_moment(request, at ? at : channel, moment))
        return false;
    moment->hides_drafts |= channel != NULL;
    return true;
}
