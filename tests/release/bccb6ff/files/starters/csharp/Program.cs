static class Program
{
    static void Main() => LadderproofHost.Serve(typeof(Kalah));
}
