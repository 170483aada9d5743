#include "widgets/panels/clip_details.h"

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

ClipDetails::ClipDetails(OpenProject& project, CurrentClip& current)
    : Panel(u"Label"_s), project_(project), current_(current), id_(headingLabel()), label_(new QComboBox),
      scoresTitle_(quietLabel({}, Wrap::Yes)), scores_(new ScoreBars), attributes_(plainLabel({}, Wrap::Yes)),
      history_(quietLabel({}, Wrap::Yes)) {
    setUpLabelBox();
    id_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    history_->setObjectName(u"history"_s);
    auto* page = new QWidget;
    auto* layout = new QVBoxLayout(page);
    for (QWidget* part : std::initializer_list<QWidget*>{id_, label_, scoresTitle_, scores_, attributes_, history_}) {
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
    connect(&current, &CurrentClip::changed, this, [this, showAll] {
        edited_ = false;
        showAll();
    });
    connect(&project, &OpenProject::labelsChanged, this, showAll);
    connect(&current, &CurrentClip::inspectionChanged, this, &ClipDetails::showScores);
    connect(&current, &CurrentClip::historyArrived, this, &ClipDetails::showHistory);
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
    id_->setText(clip != nullptr ? clip->id : QString());
    id_->setToolTip(plainToolTip(id_->text()));
    label_->setEnabled(clip != nullptr);
    if (edited_) return;
    const QStringList names = project_.catalog().classNames();
    if (std::exchange(listedClasses_, names) != names) {
        label_->clear();
        label_->addItems(names);
    }
    const QString name = clip != nullptr ? project_.catalog().className(clip->label) : QString();
    label_->setCurrentIndex(static_cast<int>(names.indexOf(name)));
    label_->setEditText(name);
}

void ClipDetails::showScores() {
    const Clip* clip = current_.clip();
    const ShownRun* shown = project_.run();
    scores_->setGuesses(current_.guesses(), clip != nullptr ? clip->label : QString());
    QString title;
    if (clip != nullptr && shown != nullptr) {
        const RunResults::Answer* answer = shown->results->answer(clip->id);
        title = u"Scores of "_s + shown->run.name();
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
        const QString name = edit.label.isEmpty() ? u"no label"_s : project_.catalog().className(edit.label);
        QString source = edit.author.isEmpty() ? u"by hand"_s : u"by "_s + edit.author;
        if (edit.origin != Origin::Person) source = edit.origin == Origin::File ? u"imported"_s : u"from a model"_s;
        lines.prepend(u"%1: %2, %3"_s.arg(name, source, edit.time.toLocalTime().toString(u"d\u00A0MMM\u00A0hh:mm"_s)));
    }
    history_->setText(lines.isEmpty() ? QString() : u"History\n"_s + lines.mid(0, 20).join(u'\n'));
}

} // namespace kinelens
