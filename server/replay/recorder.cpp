#include "server/replay/recorder.hpp"

#include <array>
#include <condition_variable>
#include <ctime>
#include <list>
#include <mutex>
#include <thread>

#include "sim/match/version.hpp"

namespace truearc {
namespace {

// A host's burst of commands ends a log early, so that none nears the limit on a block.
constexpr std::size_t kFullLogBytes = 4U << 20U;
constexpr std::size_t kMaxSpareLogs = 64;

/// A room's name is a user's text, so only its letters and digits reach the file system.
std::string file_stem(const RecordingInfo& info) {
  const auto started = static_cast<std::time_t>(info.started);
  std::tm parts{};
  std::array<char, 32> time{};
  std::strftime(time.data(), time.size(), "%Y%m%d-%H%M%S-", gmtime_r(&started, &parts));
  std::string stem = time.data();
  for (const char c : info.room) {
    stem += (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ? c : '_';
  }
  return stem;
}

void make_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw RecordingError(error.message());
}

/// One file. Only the recorder's thread touches it.
struct RecordingFile {
  RecordingInfo info;
  std::shared_ptr<const Game> game;
  std::filesystem::path path;
  std::optional<BlockWriter> file;
  bool has_failed = false;
};

struct Job {
  std::shared_ptr<RecordingFile> recording;
  CommandLog log;
  bool is_overflow = false;
};

}  // namespace

class Recorder::Writer {
 public:
  Writer(std::filesystem::path folder, Listener listener)
      : folder_(std::move(folder)), listener_(std::move(listener)) {}

  ~Writer() {
    {
      const std::scoped_lock lock(mutex_);
      is_closing_ = true;
    }
    has_work_.notify_one();
    thread_.join();
  }

  /// Swaps the log for an empty one. Returns false if the recording has to end.
  bool take(const std::shared_ptr<RecordingFile>& recording, CommandLog& log) {
    const std::scoped_lock lock(mutex_);
    if (spare_.empty()) spare_.emplace_back();
    Job& job = spare_.front();
    job.recording = recording;
    job.is_overflow = waiting_bytes_ > kMaxWaitingBytes;
    if (!job.is_overflow) std::swap(job.log, log);
    waiting_bytes_ += job.log.bytes();
    waiting_.splice(waiting_.end(), spare_, spare_.begin());
    has_work_.notify_one();
    return !job.is_overflow;
  }

 private:
  void run() {
    std::unique_lock lock(mutex_);
    while (true) {
      has_work_.wait(lock, [this] { return is_closing_ || !waiting_.empty(); });
      if (waiting_.empty()) return;
      Job& job = waiting_.front();
      lock.unlock();
      write(job);
      job.recording.reset();
      lock.lock();
      waiting_bytes_ -= job.log.bytes();
      job.log.clear();
      spare_.splice(spare_.begin(), waiting_, waiting_.begin());
      if (spare_.size() > kMaxSpareLogs) spare_.pop_back();
    }
  }

  void write(const Job& job) {
    RecordingFile& recording = *job.recording;
    if (recording.has_failed) return;
    try {
      if (!recording.file) begin(recording);
      if (job.is_overflow) throw RecordingError("the disk is too slow");
      write_log(*recording.file, job.log);
      if (job.log.is_last) recording.file.reset();
    } catch (const std::exception& error) {
      recording.has_failed = true;
      recording.file.reset();
      listener_(recording.path, error.what());
    }
  }

  void begin(RecordingFile& recording) {
    const std::string stem = file_stem(recording.info);
    recording.path = folder_ / (stem + ".tarc");
    make_folder(folder_);  // It may have been deleted since the last room.
    for (int copy = 2; std::filesystem::exists(recording.path); ++copy) {
      recording.path = folder_ / (stem + "-" + std::to_string(copy) + ".tarc");
    }
    write_game(recording.file.emplace(recording.path), recording.info, *recording.game);
    listener_(recording.path, {});
  }

  std::filesystem::path folder_;
  Listener listener_;

  std::mutex mutex_;
  std::condition_variable has_work_;
  std::list<Job> waiting_;
  std::list<Job> spare_;  ///< They keep their memory, so that a steady tick allocates nothing.
  std::size_t waiting_bytes_ = 0;
  bool is_closing_ = false;
  std::thread thread_{[this] { run(); }};
};

/// A recording's side on the tick thread.
class Recorder::RoomRecorder final : public TickObserver {
 public:
  RoomRecorder(Writer& writer, const RecordingInfo& info, std::shared_ptr<const Game> game)
      : writer_(writer),
        recording_(std::make_shared<RecordingFile>(RecordingFile{info, std::move(game)})) {}

  ~RoomRecorder() override {
    log_.is_last = true;
    if (recording_) writer_.take(recording_, log_);
  }

  void observe(const TickRecord& record, const Match& match,
               std::span<const Event> events) override {
    if (!recording_) return;
    log_.append(match.tick(), record);
    log_.hashes.push_back(state_hash(match, events, states_));
    for (const Event& event : events) {
      if (event.is_hit_or_blast()) log_.hits.push_back({match.tick(), event});
    }
    if (match.now() - began_ < kLogLength && log_.bytes() < kFullLogBytes) return;
    if (!writer_.take(recording_, log_)) recording_.reset();
    log_.first_tick = match.tick() + 1;
    began_ = match.now();
  }

 private:
  Writer& writer_;
  std::shared_ptr<RecordingFile> recording_;
  CommandLog log_;
  Instant began_{};
  std::vector<ProjectileState> states_;
};

Recorder::Recorder(const std::filesystem::path& folder, Listener listener) {
  make_folder(folder);
  writer_ = std::make_unique<Writer>(folder, std::move(listener));
}

Recorder::~Recorder() = default;

std::unique_ptr<TickObserver> Recorder::record(std::shared_ptr<const Game> game,
                                               std::string_view room, std::uint64_t now) {
  return std::make_unique<RoomRecorder>(
      *writer_, RecordingInfo{std::string(room), now, kSimulationVersion}, std::move(game));
}

}  // namespace truearc
