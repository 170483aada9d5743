#include "app/window/demo_tour.h"

#include "actions/demo/demo.h"
#include "widgets/workbench.h"

namespace kinelens {
namespace {

/// Each run waits for the one before, so cancelling one ends the tour.
void trainAll(Workbench& workbench) {
    const TrainRequest events = demoRuns().first(), teacher = demoRuns().at(1), student = demoRuns().last();
    auto* tour = new QObject(&workbench);
    QObject::connect(&workbench.work(), &BackgroundWork::trained, tour,
                     [&workbench, events, teacher, student](const QString& run) {
                         if (run == events.run) workbench.work().startTraining(teacher);
                         if (run == teacher.run) workbench.work().startTraining(student);
                         if (run == student.run) workbench.project().showRuns(student.run, teacher.run);
                     });
    QObject::connect(&workbench.project(), &OpenProject::shownRunsChanged, tour, [&workbench, student, tour] {
        const ShownRun* shown = workbench.project().run();
        if (shown == nullptr || shown->run.name() != student.run || workbench.project().comparison() == nullptr) return;
        const QString hint = demoHint(shown->evaluation) +
                             u" Click its bar, at the top of the chart below, to watch its mistakes. A few of these "
                             u"synthetic clips are mislabelled on purpose: type the right name to mend one."_s;
        workbench.banner().say(hint);
        workbench.project().start(Lane::Training, u"Train hands"_s, &workbench, addDemoHands,
                                  [&workbench, hint](const Result<QString>& mended) {
                                      workbench.project().refresh();
                                      if (mended) workbench.banner().say(hint + u' ' + *mended);
                                      if (!mended && !mended.error().cancelled)
                                          workbench.banner().say(mended.error().message, Banner::Tone::Problem);
                                  });
        tour->deleteLater();
    });
    workbench.work().startTraining(events);
}

} // namespace

void startDemoTour(Workbench& workbench) {
    workbench.banner().say(
        u"These clips are synthetic. A model of their events, a teacher and a student are training, which takes "
        u"about a minute. Meanwhile, choose a clip, press Space and drag the view."_s);
    workbench.project().start(Lane::Import, u"Make the synthetic clips"_s, &workbench, importDemoData,
                              [&workbench](const Result<void>& result) {
                                  workbench.project().refresh();
                                  if (result)
                                      trainAll(workbench);
                                  else
                                      workbench.banner().say(result.error().message, Banner::Tone::Problem);
                              });
}

} // namespace kinelens
