#include "widgets/panels/clip_details.h"

#include "actions/annotations/describe.h"
#include "widgets/annotate/remarks_form.h"
#include "widgets/charts/score_bars.h"
#include "widgets/common/plain_text.h"

#include <QAbstractItemView>
#include <QBoxLayout>
#include <QComboBox>
#include <QCompleter>
#include <QKeyEvent>
#include <QLineEdit>
#include <QScrollArea>

namespace kinelens {

ClipDetails::ClipDetails(Editor& editor)
    : Panel(u"Label"_s), project_(editor.project()), current_(editor.current()), id_(headingLabel()),
      label_(new QComboBox), origin_(quietLabel({}, Wrap::Yes)), remarks_(new RemarksForm(editor)),
      scoresTitle_(quietLabel({}, Wrap::Yes)), scores_(new ScoreBars), attributes_(plainLabel({}, Wrap::Yes)),
      history_(quietLabel({}, Wrap::Yes)) {
    setUpLabelBox();
    id_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    origin_->setObjectName(u"origin"_s);
    history_->setObjectName(u"history"_s);
    auto* page = new QWidget;
    auto* layout = new QVBoxLayout(page);
    for (QWidget* part : std::initializer_list<QWidget*>{id_, label_, origin_, remarks_, scoresTitle_, scores_,
                                                         attributes_, history_}) {
        QSizePolicy policy = part->sizePolicy();
        policy.setHorizontalPolicy(QSizePolicy::Ignored); // a long name must not widen the panel
        part->setSizePolicy(policy);
        layout->addWidget(part);
    }
    layout->addStretch();
    auto* scroll = new QScrollArea;
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setWidgetResizable(true);
    scroll->setWidget(page);
    page->setBackgroundRole(QPalette::Base);
    body()->addWidget(scroll);

    const auto showAll = [this] {
        showLabel();
        showScores();
        showAttributes();
    };
    for (const auto signal : {&CurrentClip::changed, &CurrentClip::selectionChanged})
        connect(&current_, signal, this, [this, showAll] {
            edited_ = false;
            showAll();
        });
    connect(&current_, &CurrentClip::selectionChanged, this, &ClipDetails::showHistory);
    connect(remarks_, &RemarksForm::editingEnded, this, &ClipDetails::editingEnded);
    connect(&project_, &OpenProject::labelsChanged, this, showAll);
    connect(&current_, &CurrentClip::inspectionChanged, this, &ClipDetails::showScores);
    connect(&current_, &CurrentClip::historyArrived, this, &ClipDetails::showHistory);
    showAll();
}

void ClipDetails::setUpLabelBox() {
    label_->setObjectName(u"label"_s);
    label_->setAccessibleName(u"Label"_s);
    label_->setToolTip(u"Choose a class or type its name, then press Enter. A new name adds a class."_s);
    label_->setEditable(true);
    label_->setInsertPolicy(QComboBox::NoInsert);
    label_->setMaxVisibleItems(20);
    label_->lineEdit()->setPlaceholderText(u"No label"_s);
    label_->installEventFilter(this);
    connect(label_->lineEdit(), &QLineEdit::textEdited, this, [this] { edited_ = true; });
    connect(label_, &QComboBox::textActivated, this, [this] {
        edited_ = true;
        commitLabel();
    });
}

bool ClipDetails::eventFilter(QObject* watched, QEvent* event) {
    // The wheel and the arrows would relabel with each notch.
    if (event->type() == QEvent::Wheel) return true;
    if (event->type() == QEvent::FocusOut && !label_->view()->isVisible()) {
        edited_ = false;
        showLabel();
    }
    switch (event->type() == QEvent::KeyPress ? dynamic_cast<QKeyEvent&>(*event).key() : 0) {
    case Qt::Key_Up:
    case Qt::Key_Down:
        label_->showPopup();
        return true;
    case Qt::Key_Return:
    case Qt::Key_Enter:
        commitLabel();
        return true;
    case Qt::Key_Escape:
        Q_EMIT editingEnded();
        return true;
    default:
        return Panel::eventFilter(watched, event);
    }
}

void ClipDetails::editLabel(const QString& start) {
    label_->setFocus();
    label_->lineEdit()->selectAll();
    // As a key, so that the name is completed.
    QKeyEvent typed(QEvent::KeyPress, Qt::Key_unknown, Qt::NoModifier, start);
    if (!start.isEmpty()) QCoreApplication::sendEvent(label_, &typed);
}

void ClipDetails::commitLabel() {
    const QString typed = label_->currentText().simplified();
    if (std::exchange(edited_, false)) Q_EMIT labelChosen(typed);
    Q_EMIT editingEnded();
}

void ClipDetails::showLabel() {
    const Clip* clip = current_.clip();
    const Interval* interval = current_.interval();
    id_->setText(clip != nullptr ? clip->id : QString());
    if (interval != nullptr)
        id_->setText((interval->isPoint() ? u"Point at "_s : clockText(interval->beginUs) + u" to "_s) +
                     clockText(interval->endUs));
    id_->setToolTip(plainToolTip(id_->text()));
    origin_->setText(describeOrigin());
    origin_->setVisible(!origin_->text().isEmpty());
    label_->setEnabled(clip != nullptr);
    if (edited_) return;
    const QStringList names = project_.catalog().classNames();
    if (std::exchange(listedClasses_, names) != names) {
        label_->clear();
        label_->addItems(names);
    }
    const QString name =
        clip != nullptr ? project_.catalog().className(interval != nullptr ? interval->label : clip->label) : QString();
    label_->setCurrentIndex(static_cast<int>(names.indexOf(name)));
    label_->setEditText(name);
}

QString ClipDetails::describeOrigin() const {
    const Clip* clip = current_.clip();
    if (clip == nullptr) return {};
    const Interval* interval = current_.interval();
    if (interval != nullptr && interval->isProposal)
        return u"Proposed by %1. Ctrl+Enter accepts it."_s.arg(interval->model);
    if (const QString& model = interval != nullptr ? interval->model : clip->model; !model.isEmpty())
        return u"Accepted from %1."_s.arg(model);
    if (interval != nullptr) return interval->text;
    if (clip->proposal.label.isEmpty() || project_.isBlind()) return {};
    return u"%1 proposes %2 (%3). Ctrl+Enter accepts it."_s.arg(
        clip->proposal.model, project_.catalog().className(clip->proposal.label), percent(clip->proposal.score));
}

void ClipDetails::showScores() {
    const Clip* clip = current_.clip();
    const ShownRun* shown = project_.run();
    const Interval* interval = current_.interval();
    const QString label = clip != nullptr ? clip->label : QString();
    const bool ofIntervals = shown != nullptr && shown->results->record().isOfIntervals();
    scores_->setGuesses(current_.guesses(), ofIntervals && interval != nullptr ? interval->label : label);
    QString title;
    if (clip != nullptr && shown != nullptr) {
        const RunResults::Answer* answer = shown->results->answer(clip->id);
        title = u"Scores of "_s + shown->run.name();
        if (ofIntervals && interval == nullptr) title += u" show for an interval"_s;
        if (answer != nullptr && answer->part == Part::Train) title += u", which trained on it"_s;
        if (!current_.problem().isEmpty()) title += u": "_s + current_.problem();
    }
    scoresTitle_->setText(title);
    scoresTitle_->setVisible(!title.isEmpty());
}

void ClipDetails::showAttributes() {
    QStringList parts;
    if (const Clip* clip = current_.clip())
        for (const auto& [name, value] : clip->attributes.asKeyValueRange())
            parts << name + u":\u00A0"_s + value.toString();
    attributes_->setText(parts.join(u",  "));
}

void ClipDetails::showHistory() {
    QStringList lines;
    for (const Edit& edit : current_.history()) {
        if (project_.hides(edit) ||
            (edit.change.topic == Topic::Interval ? edit.change.key : QString()) != current_.intervalId())
            continue;
        QString what = describeEdit(edit, project_.catalog());
        if (edit.change.topic == Topic::Label)
            what = edit.change.state.isEmpty() ? u"no label"_s : describeState(edit.change, project_.catalog());
        lines << u"%1: %2, %3"_s.arg(what, describeSource(edit),
                                     localTimeOf(edit).replace(u' ', u'\u00A0').replace(u'-', u'\u2011'));
    }
    history_->setText(lines.isEmpty() ? QString() : u"History\n"_s + lines.join(u'\n'));
}

} // namespace kinelens
