using System;
using System.IO;
using System.Threading;
using System.Threading.Tasks;

namespace Feersum.CompilerServices;

/// <summary>
/// The primitives that make ports of .NET's streams, readers and writers. To close one disposes of its object.
/// </summary>
public static class DotNetPorts
{
    [Primitive("clr->input-port", Effect.World)]
    public static TextualInputPort TextualInput(object source, Site site) => new(
        source is TextReader reader
            ? new OwnedReader(Permitted(reader, site))
            : DeviceOf(source, FileAccess.Read, "a TextReader, or a Stream that can be read", site),
        isConsole: false);

    [Primitive("clr->binary-input-port", Effect.World)]
    public static BinaryInputPort BinaryInput(object source, Site site) =>
        new(DeviceOf(source, FileAccess.Read, "a Stream that can be read", site));

    /// <summary>A writer has its own buffer, so its port holds nothing back.</summary>
    [Primitive("clr->output-port", Effect.World)]
    public static TextualOutputPort TextualOutput(object sink, Site site) => OpenPorts.Add(
        sink is TextWriter writer
            ? new TextualOutputPort(new OwnedWriter(Permitted(writer, site)), Buffering.None, isConsole: false)
            : new(
                DeviceOf(sink, FileAccess.Write, "a TextWriter, or a Stream that can be written", site),
                Buffering.Block,
                isConsole: false));

    [Primitive("clr->binary-output-port", Effect.World)]
    public static BinaryOutputPort BinaryOutput(object sink, Site site) =>
        OpenPorts.Add(new BinaryOutputPort(DeviceOf(sink, FileAccess.Write, "a Stream that can be written", site)));

    /// <summary>Why .NET's object failed, or null if the exception is not for a file error to stand for.</summary>
    internal static string? Cause(Exception exception) => MemberFailure.IsForeign(exception) ? exception.Message : null;

    /// <summary>A port may read or write its object, move in it and dispose of it.</summary>
    private static T Permitted<T>(T value, Site site)
        where T : class
    {
        Grants.DemandAll(value.GetType(), typeof(T), site);
        return value;
    }

    private static AsyncStreamDevice DeviceOf(object value, FileAccess access, string expected, Site site) =>
        value is Stream given
        && Permitted(given, site) is var stream
        && (access == FileAccess.Read ? stream.CanRead : stream.CanWrite)
            ? new(stream)
            : throw site.WrongType(expected, value);

    private static string NameOf(object value) => $"a {value.GetType().Name}";

    /// <summary>Uses only the asynchronous members, since some streams refuse the others.</summary>
    private sealed class AsyncStreamDevice(Stream stream) : StreamDevice(NameOf(stream), stream)
    {
        public override WriteBehind Writes => field ??= new(
            bytes => Stream.WriteAsync(bytes), () => Stream.CanWrite ? Stream.FlushAsync() : Task.CompletedTask);

        public override Waiting Waiting => CanMove ? Waiting.Never : Waiting.Freely;

        public override bool IsBorrowed => true;

        /// <summary>A stream that has a position must be at it.</summary>
        public override void Write(ReadOnlySpan<byte> bytes, Site site)
        {
            byte[] copy = bytes.ToArray();
            Attempt(() => Writes.Write(copy, mustFinish: CanMove), site);
        }

        public override void Flush(Site site) => Attempt(Writes.Flush, site);

        protected override async Task<int> ReadLater(byte[] bytes, CancellationToken closing) =>
            await Stream.ReadAsync(bytes, closing).ConfigureAwait(false);

        protected override void Close()
        {
            try
            {
                Flush(Site.None);
            }
            finally
            {
                Attempt(() => Blocking.Run(() => Stream.DisposeAsync().AsTask()), Site.None);
            }
        }
    }

    private sealed class OwnedReader(TextReader reader) : ReaderDevice(NameOf(reader), reader)
    {
        private readonly char[] text = new char[MostCharacters];

        public override Waiting Waiting => Waiting.Freely;

        protected override async Task<int> ReadLater(byte[] bytes, CancellationToken closing)
        {
            while (true)
            {
                int characters = await Reader.ReadAsync(text, closing).ConfigureAwait(false);
                if (TryEncode(text.AsSpan(0, characters), bytes, out int count))
                {
                    return count;
                }
            }
        }

        protected override void Close() => Reader.Dispose();
    }

    private sealed class OwnedWriter(TextWriter writer) : WriterDevice(NameOf(writer), () => writer)
    {
        private bool isDirty;

        public override bool IsBorrowed => true;

        public override void Write(ReadOnlySpan<byte> bytes, Site site)
        {
            isDirty = true;
            base.Write(bytes, site);
        }

        public override void Flush(Site site) => Attempt(FlushUnlessDisposed, site);

        protected override void Close() => Attempt(() => Blocking.Run(() => Writer.DisposeAsync().AsTask()), Site.None);

        private void FlushUnlessDisposed()
        {
            try
            {
                if (isDirty)
                {
                    isDirty = false;
                    Blocking.Run(Writer.FlushAsync);
                }
            }
            catch (ObjectDisposedException)
            {
                // Whoever did that has flushed it.
            }
        }
    }
}
