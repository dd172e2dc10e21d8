// The service of examples/notes, written in C#.

using System.Collections.Concurrent;
using System.ComponentModel.DataAnnotations;
using System.Text.Json.Serialization;
using Microsoft.AspNetCore.Mvc;

WebApplicationBuilder builder = WebApplication.CreateBuilder(args);
builder.Services.AddSingleton<NoteStore>().AddHostedService<Sweeper>().AddControllers();
WebApplication app = builder.Build();
app.UseMiddleware<Signature>();
app.MapControllers();
app.MapGet("/sum/{first}", (long first, long second = 0) => new Sum { Total = first + second });
app.MapGet("/notes/{id}/words", (int id, NoteStore store) => store.Find(id) is { } note
    ? Results.Ok(note.Text!.Split(' ', StringSplitOptions.RemoveEmptyEntries))
    : Results.NotFound());
app.Run();

public class Signature(RequestDelegate next)
{
    public async Task InvokeAsync(HttpContext context)
    {
        context.Response.Headers["X-Language"] = "Scheme";
        await next(context);
    }
}

public class Sum
{
    public long Total { get; set; }
}

public class Note
{
    public int Id { get; set; }

    [Required, StringLength(80)]
    public string? Text { get; set; }

    [JsonIgnore]
    public DateTime Made { get; set; } = DateTime.UtcNow;
}

public class NoteStore(ILogger<NoteStore> log)
{
    private readonly ConcurrentDictionary<int, Note> notes = new();
    private int lastId;

    public Note Add(string? text)
    {
        Note note = new() { Id = Interlocked.Increment(ref lastId), Text = text };
        notes[note.Id] = note;
        log.LogInformation("Added note {Id}", note.Id);
        return note;
    }

    public Note? Find(int id) => notes.GetValueOrDefault(id);

    public List<Note> All() => [.. notes.Values.OrderBy(note => note.Id)];

    public void Expire(TimeSpan age)
    {
        foreach (Note note in All().Where(note => note.Made < DateTime.UtcNow - age))
        {
            notes.TryRemove(note.Id, out _);
            log.LogInformation("Note {Id} expired", note.Id);
        }
    }
}

[ApiController, Route("notes")]
public class NotesController(NoteStore store) : ControllerBase
{
    [HttpGet]
    public List<Note> List() => store.All();

    [HttpGet("{id}")]
    public ActionResult<Note> Get(int id) => store.Find(id) is { } note ? note : NotFound();

    [HttpPost]
    public IActionResult Post(Note draft)
    {
        Note note = store.Add(draft.Text);
        return Created($"/notes/{note.Id}", note);
    }
}

public class Sweeper(NoteStore store, IConfiguration settings) : BackgroundService
{
    protected override async Task ExecuteAsync(CancellationToken stopping)
    {
        while (true)
        {
            await Task.Delay(500, stopping);
            store.Expire(TimeSpan.FromSeconds(settings.GetValue("KeepSeconds", 3600)));
        }
    }
}
