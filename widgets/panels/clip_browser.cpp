#include "widgets/panels/clip_browser.h"

#include "widgets/common/plain_text.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QTableView>

namespace kinelens {

ClipBrowser::ClipBrowser(OpenProject& project, CurrentClip& current)
    : Panel(u"Clips"_s), project_(project), current_(current), model_(new ClipTableModel(project, this)),
      filter_(new QLineEdit), error_(quietLabel({}, Wrap::Yes)), count_(quietLabel()), table_(new QTableView) {
    filter_->setObjectName(u"filter"_s);
    filter_->setPlaceholderText(u"Filter, such as: subject in (2,4) and class = writing"_s);
    filter_->setClearButtonEnabled(true);
    error_->setObjectName(u"filter error"_s);
    error_->hide();
    setUpTable();
    addToTitleBar(count_);
    body()->addWidget(filter_);
    body()->addWidget(error_);
    body()->addWidget(table_);

    typingPause_.setSingleShot(true);
    typingPause_.setInterval(250);
    connect(&typingPause_, &QTimer::timeout, this, &ClipBrowser::applyFilter);
    connect(filter_, &QLineEdit::textEdited, &typingPause_, qOverload<>(&QTimer::start));
    connect(filter_, &QLineEdit::returnPressed, this, [this] {
        applyFilter();
        if (error_->isHidden()) focusTable();
    });
    connect(model_, &ClipTableModel::filterDropped, filter_, &QLineEdit::clear);
    connect(model_, &QAbstractItemModel::modelReset, this, &ClipBrowser::afterReset);
    connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& index) {
        if (index.isValid()) current_.show(model_->clipId(index.row()));
    });
}

void ClipBrowser::setUpTable() {
    table_->setObjectName(u"clips"_s);
    table_->setModel(model_);
    table_->setFrameShape(QFrame::NoFrame);
    table_->setShowGrid(false);
    table_->setWordWrap(false);
    table_->setTextElideMode(Qt::ElideMiddle); // ids tend to differ at their ends
    table_->setTabKeyNavigation(false);
    table_->setAlternatingRowColors(true);
    table_->setSelectionBehavior(QAbstractItemView::SelectRows);
    table_->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    table_->verticalHeader()->hide();
    table_->setIconSize(Thumbnails::size);
    QHeaderView* header = table_->horizontalHeader();
    header->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    header->setHighlightSections(false);
    header->setStretchLastSection(true);
    header->setResizeContentsPrecision(40);
    header->setSortIndicator(-1, Qt::AscendingOrder);
    header->setSortIndicatorClearable(true);
    table_->setSortingEnabled(true);
    table_->installEventFilter(this);
}

void ClipBrowser::showClips(const QString& query) {
    filter_->setText(query);
    applyFilter();
    table_->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    model_->sortMistakesFirst();
    selectRow(0);
    focusTable();
    current_.playhead().seek(0);
    current_.playhead().setPlaying(true);
}

void ClipBrowser::showFirst(const QStringList& clipIds) {
    filter_->clear();
    applyFilter();
    table_->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    model_->sortFirst(clipIds);
    selectRow(0);
    focusTable();
}

void ClipBrowser::showOnly(const QStringList& clipIds, const QString& played) {
    model_->setChosen(clipIds);
    filter_->setText(u"chosen = yes"_s);
    applyFilter();
    table_->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    model_->sortFirst(clipIds);
    selectRow(std::max(0, model_->rowOf(played)));
    focusTable();
    current_.playhead().setPlaying(true);
}

void ClipBrowser::showClip(const QString& clipId) {
    if (model_->rowOf(clipId) < 0) {
        filter_->clear();
        applyFilter();
    }
    selectRow(model_->rowOf(clipId));
}

void ClipBrowser::moveBy(int rows) {
    selectRow(std::clamp(table_->currentIndex().row() + rows, 0, std::max(0, model_->rowCount() - 1)));
}

QStringList ClipBrowser::selectedClips() const {
    QStringList clips;
    for (const QItemSelectionRange& range : table_->selectionModel()->selection())
        for (int row = range.top(); row <= range.bottom(); ++row)
            clips << model_->clipId(row);
    if (clips.isEmpty() && !current_.id().isEmpty()) clips << current_.id();
    clips.removeDuplicates();
    return clips;
}

void ClipBrowser::focusFilter() {
    filter_->setFocus();
    filter_->selectAll();
}

void ClipBrowser::focusTable() {
    (standIn_ ? standIn_.get() : table_)->setFocus();
}

void ClipBrowser::share(QAbstractItemView* view) {
    view->setModel(model_);
    view->setSelectionModel(table_->selectionModel());
    view->installEventFilter(this);
    // A view clears the selection when its model is reset, so this comes after it.
    disconnect(model_, &QAbstractItemModel::modelReset, this, &ClipBrowser::afterReset);
    connect(model_, &QAbstractItemModel::modelReset, this, &ClipBrowser::afterReset);
}

void ClipBrowser::giveKeyboardTo(QAbstractItemView* view) {
    standIn_ = view;
}

void ClipBrowser::addFooter(QWidget* footer) {
    body()->addWidget(footer);
}

bool ClipBrowser::eventFilter(QObject* watched, QEvent* event) {
    const auto* key = event->type() == QEvent::KeyPress ? dynamic_cast<QKeyEvent*>(event) : nullptr;
    if (key == nullptr || key->text().isEmpty() || !key->text().front().isLetter() ||
        key->modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier))
        return Panel::eventFilter(watched, event);
    Q_EMIT nameStarted(key->text());
    return true;
}

void ClipBrowser::applyFilter() {
    typingPause_.stop();
    const Result<void> applied = model_->setFilter(filter_->text());
    error_->setText(applied ? QString() : applied.error().message);
    error_->setVisible(!applied);
}

void ClipBrowser::afterReset() {
    const qsizetype all = project_.catalog().clips().size();
    const QString total = counted(all, u"clip"_s);
    count_->setText(model_->rowCount() == all ? total : u"%1 of %2"_s.arg(QString::number(model_->rowCount()), total));
    const QSize picture = model_->hasThumbnails() ? Thumbnails::size + QSize(6, 2) : QSize(0, 0);
    table_->verticalHeader()->setDefaultSectionSize(std::max(fontMetrics().height() + 6, picture.height()));
    if (model_->rowCount() > 0 && std::exchange(sizedColumns_, model_->columns()) != model_->columns()) {
        table_->resizeColumnsToContents();
        const int widest = fontMetrics().horizontalAdvance(u"S001C001P001R001A001 "_s) + 8;
        for (int column = 0; column < model_->columnCount(); ++column)
            table_->setColumnWidth(
                column, std::min(table_->columnWidth(column), column == 0 ? widest + picture.width() : 7 * widest / 8));
    }
    if (model_->rowCount() == 0) current_.show({});
    selectRow(std::max(0, model_->rowOf(current_.id())));
}

void ClipBrowser::selectRow(int row) {
    const QModelIndex index = model_->index(row, standIn_ ? 0 : std::max(0, table_->columnAt(0)));
    if (!index.isValid()) return;
    table_->selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    table_->scrollTo(index);
}

} // namespace kinelens
