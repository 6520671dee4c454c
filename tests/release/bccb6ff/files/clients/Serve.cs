static class Serve
{
    static void Main() => LadderproofHost.Serve(typeof(Crates));
}
