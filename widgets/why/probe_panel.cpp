#include "widgets/why/probe_panel.h"

#include "core/skeleton/recorded_skeletons.h"
#include "widgets/charts/score_bars.h"
#include "widgets/common/plain_text.h"
#include "widgets/why/area_pad.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QMenu>
#include <QScrollArea>
#include <QToolButton>

namespace kinelens {

ProbePanel::ProbePanel(OpenProject& project, CurrentClip& current)
    : Panel(u"This clip"_s), project_(project), current_(current), for_(new QComboBox), against_(new QComboBox),
      beside_(new QComboBox), hidden_(new QLineEdit), note_(quietLabel({}, Wrap::Yes)), scores_(new ScoreBars),
      pad_(new AreaPad) {
    beside_->addItems({u"the nearest correct clips"_s, u"the compared run"_s, u"nothing"_s}); // as in SideBySide::With
    hidden_->setPlaceholderText(u"left hand, 1-2s"_s);
    hidden_->setClearButtonEnabled(true);
    auto* add = new QToolButton;
    add->setText(u"Add"_s);
    add->setPopupMode(QToolButton::InstantPopup);
    add->setMenu(new QMenu(add));
    auto* page = new QWidget;
    auto* form = new QFormLayout(page);
    form->setContentsMargins({});
    form->setVerticalSpacing(3);
    for (const auto& [name, control] : std::initializer_list<std::pair<QString, QWidget*>>{
             {u"Beside"_s, beside_}, {u"Show"_s, for_}, {u"Against"_s, against_}, {u"Hide"_s, hidden_}}) {
        control->setObjectName(name.toLower());
        control->setAccessibleName(name);
        control->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        auto* line = new QHBoxLayout;
        line->addWidget(control, 1);
        if (control == hidden_) line->addWidget(add);
        form->addRow(name, line);
    }
    scores_->setObjectName(u"hidden scores"_s);
    note_->setObjectName(u"probe note"_s);
    for (QWidget* part : std::initializer_list<QWidget*>{scores_, note_, pad_})
        form->addRow(part);
    auto* scroll = new QScrollArea;
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setWidgetResizable(true);
    scroll->setWidget(page);
    body()->addWidget(scroll);

    typingPause_.setSingleShot(true);
    typingPause_.setInterval(300);
    connect(&typingPause_, &QTimer::timeout, this, &ProbePanel::ask);
    connect(hidden_, &QLineEdit::textChanged, &typingPause_, qOverload<>(&QTimer::start));
    for (const QComboBox* box : {for_, against_, beside_})
        connect(box, &QComboBox::activated, this, &ProbePanel::ask);
    connect(add->menu(), &QMenu::aboutToShow, this, [this, add] { listHideable(add->menu()); });
    connect(pad_, &AreaPad::marked, this, [this](QRectF area) {
        addHidden(QString::asprintf("area %.2f %.2f %.2f %.2f", area.x(), area.y(), area.width(), area.height()));
    });
    connect(&project, &OpenProject::shownRunsChanged, this, &ProbePanel::listClasses);
    connect(&current, &CurrentClip::inspectionStarted, this, &ProbePanel::scoreHidden);
    connect(&current, &CurrentClip::inspectionChanged, this, &ProbePanel::describe);
    connect(&current, &CurrentClip::streamsArrived, this, &ProbePanel::loadPad);
    listClasses();
}

void ProbePanel::setActive(bool active) {
    if (std::exchange(active_, active) == active) return;
    ask();
    loadPad();
}

void ProbePanel::listClasses() {
    const QVariant chosenFor = for_->currentData(), chosenAgainst = against_->currentData();
    for_->clear();
    for_->addItem(u"attention"_s, QString());
    for_->addItem(u"evidence for its prediction"_s, CurrentClip::itsPrediction);
    against_->clear();
    against_->addItem(u"its label, or the runner-up"_s, CurrentClip::itsRival);
    against_->addItem(u"all other classes"_s, QString());
    for (const ActionClass& entry :
         project_.run() != nullptr ? project_.run()->results->record().classes : QList<ActionClass>()) {
        for_->addItem(u"evidence for "_s + entry.name, entry.id);
        against_->addItem(entry.name, entry.id);
    }
    for_->setCurrentIndex(std::max(0, for_->findData(chosenFor)));
    against_->setCurrentIndex(std::max(0, against_->findData(chosenAgainst)));
    ask();
}

void ProbePanel::listHideable(QMenu* menu) {
    const QString now = QString::number(static_cast<double>(current_.playhead().timeUs()) / 1e6, 'f', 3),
                  end = QString::number(static_cast<double>(current_.playhead().durationUs()) / 1e6 + 0.001, 'f', 3);
    menu->clear();
    for (const QString& part : current_.stream(skeletonKindName) != nullptr ? Mask::bodyParts() : QStringList())
        menu->addAction(part, this, [this, part] { addHidden(part); });
    menu->addAction(u"all before this frame"_s, this, [=, this] { addHidden(u"0-%1s"_s.arg(now)); })
        ->setEnabled(current_.playhead().timeUs() > 0);
    menu->addAction(u"all from this frame on"_s, this, [=, this] { addHidden(u"%1-%2s"_s.arg(now, end)); });
}

void ProbePanel::addHidden(const QString& item) {
    hidden_->setText(hidden_->text().trimmed().isEmpty() ? item : hidden_->text() + u", "_s + item);
    ask();
}

void ProbePanel::ask() {
    typingPause_.stop();
    const bool canAsk = active_ && project_.run() != nullptr && !project_.run()->results->record().holdsOnlyScores();
    for_->setEnabled(canAsk);
    against_->setEnabled(canAsk && for_->currentIndex() > 0);
    hidden_->setEnabled(canAsk);
    const Result<Mask> mask = attempt([&] { return Mask::parse(canAsk ? hidden_->text() : QString()); });
    pad_->setMask(mask.value_or(Mask()));
    current_.setMask(mask.value_or(Mask()));
    current_.askFor(against_->isEnabled() ? Contrast{for_->currentData().toString(), against_->currentData().toString()}
                                          : Contrast());
    sideBySide_.show(active_ ? static_cast<SideBySide::With>(beside_->currentIndex()) : SideBySide::With::Nothing);
    scoreHidden();
    if (!mask) problem_ = mask.error().message;
    describe();
}

void ProbePanel::describe() {
    const Contrast contrast = current_.contrast();
    const auto nameOf = [&](const QString& id) {
        return id.isEmpty() ? u"the others"_s : project_.catalog().className(id);
    };
    QString text;
    if (!contrast.forClass.isEmpty())
        text = (current_.explanation().partSpans.empty() ? u"Orange speaks for %1, and blue for %2."_s
                                                         : u"The heat speaks for %1, and not for %2."_s)
                   .arg(nameOf(contrast.forClass), nameOf(contrast.againstClass));
    if (project_.run() != nullptr && project_.run()->results->record().holdsOnlyScores())
        text = u"Evidence and hiding need the network. Import its checkpoint, or train one here."_s;
    if (beside_->currentIndex() == 1 && project_.comparison() == nullptr)
        text = u"Choose a second run at the top, beside vs."_s;
    note_->setText(problem_.isEmpty() ? text : problem_);
}

void ProbePanel::scoreHidden() {
    if (job_) job_->cancel();
    ++ticket_;
    problem_.clear();
    scores_->setGuesses({}, {});
    if (current_.mask().isEmpty() || project_.run() == nullptr || current_.clip() == nullptr) return;
    using Both = std::pair<QList<Guess>, QList<Guess>>;
    job_ = project_.start(
        Lane::Inference, {}, this,
        [inspector = current_.inspector(), run = project_.run()->run, clip = *current_.clip(),
         mask = current_.mask()](const Project& project, JobContext& job) {
            return Both(inspector->guessWithout(project, run, clip, {}, job),
                        inspector->guessWithout(project, run, clip, mask, job));
        },
        [this, ticket = ticket_](const Result<Both>& both) {
            if (ticket != ticket_) return;
            if (both) scores_->setChange(both->first, both->second, current_.clip()->label);
            if (!both) problem_ = both.error().message;
            describe();
        });
}

void ProbePanel::loadPad() {
    const auto pictured = std::ranges::find_if(
        current_.streams(), [](const OpenStream& open) { return open.info.kind != skeletonKindName; });
    if (!active_ || pictured == current_.streams().end()) {
        pad_->setPicture({});
        return;
    }
    project_.jobs().start(
        Lane::Thumbnails, {}, this,
        [stream = pictured->stream](JobContext&) {
            return stream->glimpses({200, 110}, std::array<qsizetype, 1>{std::ssize(stream->frameTimes()) / 2})
                .value(0);
        },
        [this](const Result<QImage>& picture) { pad_->setPicture(picture.value_or(QImage())); });
}

} // namespace kinelens
