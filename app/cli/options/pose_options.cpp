#include "app/cli/options/options.h"

namespace kinelens {

void addPoseOptions(Options& options, CLI::App* app) {
    PoseOptions& pose = options.arguments.pose;
    text(app, "--detector", pose.detector,
         "BlazePose's detector, as ONNX or TensorFlow Lite. By default the project's last, else fetched", "FILE");
    text(app, "--estimator", pose.estimator, "Likewise, its network for the joints: lite, full or heavy", "FILE");
    app->add_option("--people", pose.people, "The most people who are followed at a time in a video")
        ->type_name("N")
        ->capture_default_str();
}

void addPoseCommands(Options& options) {
    Arguments& arguments = options.arguments;
    CLI::App* pose = options.addOnProject("pose", poseCommand, "Find the people in videos, and add their skeletons");
    CLI::App* simulate =
        options.addOnProject("simulate-events", simulateEventsCommand, "Add simulated events to videos");
    for (CLI::App* command : {pose, simulate}) {
        text(command, "--where", arguments.where, queryHelp, "QUERY");
        command->add_flag("--again", arguments.again, "Also do the videos that were done, and replace what they got");
    }
    addPoseOptions(options, pose);
    simulate->add_option("--threshold", arguments.camera.threshold, "The change in log brightness that makes an event")
        ->type_name("N")
        ->capture_default_str();
    simulate->add_option("--short-side", arguments.camera.shortSide, "Of the sensor")
        ->type_name("PIXELS")
        ->capture_default_str();

    TrackArguments& asked = arguments.tracks;
    CLI::App* tracks =
        options.addOnProject("tracks", tracksCommand, "List who is in which frames of a skeleton, or correct that");
    text(tracks, "CLIP", arguments.clip, "The clip's id")->required();
    text(tracks, "--stream", arguments.annotating.stream, "Its first skeleton unless given", "ROLE");
    tracks->add_option("--from", asked.from, "The first of the skeleton's frames to correct, counted from 0")
        ->type_name("FRAME");
    tracks->add_option("--to", asked.to, "The last")->type_name("FRAME");
    CLI::App* one = tracks->add_option_group("Corrections", "People count from 1")->require_option(0, 1);
    one->add_option("--swap", asked.swapped, "Exchange two people")->expected(2)->type_name("PERSON");
    one->add_option("--join", asked.joined, "Make the second track part of the first")
        ->expected(2)
        ->type_name("PERSON");
    one->add_option("--delete", asked.deleted, "Take a person out")->type_name("PERSON");
    one->add_option("--main", asked.main, "Choose whom models take first")->type_name("PERSON");
    one->add_option("--fill", asked.filled, "Fill a person's gaps, evenly between their ends")->type_name("PERSON");
    texts(one, "--move", asked.moved, "PERSON JOINT X Y: put a joint there, in the frame --from")->expected(4);
}

} // namespace kinelens
