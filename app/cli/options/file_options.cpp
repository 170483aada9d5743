#include "app/cli/options/options.h"
#include "models/events/event_models.h"

namespace kinelens {
namespace {

CLI::App* addOnFile(Options& options, const std::string& name, Command command, const std::string& help) {
    CLI::App* app = options.add(name, command, help);
    text(app, "FILE", options.arguments.file, "A recording")->required();
    text(app, "--clip", options.arguments.clip, "Which, if the file holds several", "NAME");
    addReadOptions(options, app);
    return app;
}

void addFlowCommand(Options& options) {
    FlowRequest& request = options.arguments.flow;
    CLI::App* flow = options.add("flow", flowCommand, "Compute TV-L1 optical flow");
    texts(flow, "INPUT", request.inputs, "Two pictures, or one video")->required();
    text(flow, "-o,--output", request.output, "For pictures a .flo or .png file; for a video a folder", "OUT")
        ->required();
    const std::string group = "For a video";
    text(flow, "--format", request.format, "denseflow (the default) or flo", "NAME")->group(group);
    flow->add_option("--flow-bound", request.bound, "The pixels at the ends of denseflow's images. 20 unless given")
        ->type_name("N")
        ->check(CLI::Range(0.01, 10'000.0).description(""))
        ->group(group);
    flow->add_option("--short-side", request.shortSide, "Scale the video to this many pixels first")
        ->type_name("N")
        ->check(CLI::Range(8, 8192).description(""))
        ->group(group);
    flow->add_flag("--overwrite", request.overwrite, "Replace the flow that is in the folder")->group(group);
}

void addEventOptions(Options& options, CLI::App* convert) {
    const std::string group = "For events";
    WriteOptions& writing = options.arguments.writing;
    const CLI::Range seconds(0.0, 1e9);
    convert->add_option("--from", options.arguments.fromSeconds, "Start this long after the first event")
        ->type_name("SECONDS")
        ->check(seconds.description(""))
        ->group(group);
    convert->add_option("--to", options.arguments.toSeconds, "End before this long after the first event")
        ->type_name("SECONDS")
        ->check(seconds.description(""))
        ->group(group);
    convert
        ->add_option_function<std::array<std::uint16_t, 4>>(
            "--crop", [&writing](const auto& box) { writing.crop = QRect(box[0], box[1], box[2], box[3]); },
            "Keep these pixels, counted anew from their corner")
        ->delimiter(',')
        ->type_name("X,Y,W,H")
        ->group(group);
    for (const Setting& filter : noiseSettings())
        convert
            ->add_option_function<std::string>(
                "--" + QString(filter.name).replace(u'_', u'-').toStdString(),
                [&writing, filter](const std::string& value) {
                    writing.filters[filter.name] = filter.parse(QString::fromStdString(value));
                },
                filter.help.toStdString())
            ->type_name("N")
            ->group(group);
}

} // namespace

void addReadOptions(Options& options, CLI::App* app) {
    ReadOptions& reading = options.arguments.reading;
    const std::string group = "What a file may not say";
    text(app, "--layout", reading.layout, "The joints and bones: a layout's name, or its JSON file", "NAME")
        ->group(group);
    text(app, "--up", reading.up, "The axis that points up, such as z or -y", "AXIS")->group(group);
    text(app, "--axes", reading.axes, "An array's order: N clips, M people, T frames, V joints, C coordinates", "NCTVM")
        ->group(group);
    app->add_option("--fps", reading.framesPerSecond, "Frames a second, of poses and folders of images")
        ->type_name("N")
        ->group(group);
    app->add_option("--flow-bound", reading.flowBound, "The pixels at the ends of denseflow's images. 20 unless given")
        ->type_name("N")
        ->group(group);
    text(app, "--columns", reading.columns,
         "The order in a table of events. _ passes over a column, and -p says that 1 is OFF", "t,x,y,p")
        ->group(group);
    text(app, "--time-unit", reading.timeUnit, "Of a table of events: s, ms, us or ns", "UNIT")->group(group);
    text(app, "--sensor", reading.sensor, "An event camera's size in pixels", "WxH")->group(group);
    app->add_option("--turn", reading.turnDegrees, "Degrees clockwise that bring an event camera upright")
        ->type_name("90|180|270")
        ->group(group);
}

void addFileCommands(Options& options) {
    CLI::App* demo =
        options.add("demo", demoCommand, "Train a teacher and a student on synthetic clips, and show the result");
    text(demo, "DIR", options.arguments.project, "Where to keep the demo's project");
    demo->add_flag("--no-window", options.arguments.noWindow, "Print the report, even if there is a display");

    addOnFile(options, "info", infoCommand, "Say what a file holds");
    CLI::App* convert = addOnFile(options, "convert", convertCommand, "Write a recording in another format");
    text(convert, "OUT", options.arguments.output,
         "A .npy or .png file; for skeletons also .csv or .pkl, for video .mp4, for events .csv, .h5 or .aedat4, "
         "and for flow .flo")
        ->required();
    convert->add_option("--frame", options.arguments.writing.frame, "Only this frame, counted from 0")->type_name("N");
    convert->add_flag("--upright", options.arguments.writing.upright,
                      "As the window shows it: events flipped and turned before any crop, a video's pixels square");
    addEventOptions(options, convert);
    addFlowCommand(options);
}

} // namespace kinelens
